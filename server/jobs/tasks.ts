export { basePages, compare, freshDocument } from './compare.ts'
export { fromDocument, fromFile, fromTemplate, fromUpload } from './create.ts'
export {
  exportLevel,
  exportMany,
  levelJson,
  mainFile,
  picturesUsed,
  templateThumbnail,
  thumbnail,
} from './export.ts'
export { snapshot, version, versionDocument } from './snapshot.ts'
export { namedPictures } from './named-pictures.ts'
export { sentVersion } from './sent-version.ts'
