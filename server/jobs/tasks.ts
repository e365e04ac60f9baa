export { compare } from './compare.ts'
export { fromDocument, fromFile, fromTemplate, fromUpload, fromVersion } from './create.ts'
export { exportLevel, exportMany, levelJson, mainFile, thumbnail } from './export.ts'
export { snapshot, version, versionDocument } from './snapshot.ts'
