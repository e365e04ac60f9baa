import { basename, dirname, resolve } from 'node:path'
import type { Options } from '../../shared/formats/format.ts'
import { picturesOf } from '../../shared/level/level.ts'
import { readLevelFile } from '../files/read.ts'
import { sha256 } from '../hash.ts'
import { say } from './sync-messages.ts'

/** A map's file that may have come from a room. Its paths are not trusted, so nothing outside `root` is read. */
export async function readLocalMap(file: string, root: string, from?: string, given: Options = {}) {
  const { files, format, level, outside } = await readLevelFile(file, { from, options: given, within: root })
  const fullPath = (path: string) => resolve(dirname(file), path)
  // What is named as a picture and is none may be anything, and is of no use to a room.
  const notPictures = new Set(picturesOf(level).flatMap(({ hash, path }) => (hash ? [] : fullPath(path))))
  const upload = new Map(
    [...files].filter(([path]) => path === basename(file) || !notPictures.has(fullPath(path))),
  )
  return {
    upload,
    options: { map: basename(file), ...given, format: format.id },
    /** Of what was read, by full path. */
    hashes: Object.fromEntries([...upload].map(([path, bytes]) => [fullPath(path), sha256(bytes)])),
    outside: outside.map(fullPath),
    warning: outside.length > 0 ? say('not-read', { root, names: outside.join(', ') }) : undefined,
  }
}

export type LocalMap = Awaited<ReturnType<typeof readLocalMap>>
