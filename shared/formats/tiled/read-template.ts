import { flagsOf, withoutFlags } from '../../level/tile-cell.ts'
import { besideFile } from '../input.ts'
import { check } from '../text.ts'
import { readObject } from './objects.ts'
import { parseTiled } from './parse.ts'
import { templateShape } from './shape.ts'

/** A template's object, and the tileset (by its path from the map) that its tile is in. */
export function readTemplate(bytes: Uint8Array, path: string) {
  const { tileset, object } = check(templateShape, parseTiled(bytes, path, 'template').shape, path)
  const { gid } = object
  const tile =
    gid && tileset?.source
      ? {
          path: besideFile(path, tileset.source),
          id: withoutFlags(gid) - tileset.firstgid,
          flags: flagsOf(gid),
        }
      : undefined
  return { object: readObject({ ...object, id: undefined }, 'template', undefined, path), tile }
}
