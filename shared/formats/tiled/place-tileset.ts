import { picturesOf } from '../../level/level.ts'
import { pictureHash, type Picture } from '../../level/picture.ts'
import type { Tileset } from '../../level/tileset.ts'
import { UserError } from '../../messages/message.ts'
import type { OutputFile, Writing } from '../format.ts'
import { Input } from '../input.ts'
import { bytesOf, isInside, pathFrom, stemOf, type Output } from '../output.ts'
import type { WriteStyle } from './annotations.ts'
import { tiledSourceOf, type Style } from './tiled-source.ts'
import { say } from './messages.ts'
import { parseTiled } from './parse.ts'
import { readTileset } from './read-tileset.ts'
import type { Shape } from './shape.ts'
import { writeJson } from './write-json.ts'
import { digestOf, numbering, writeTileset } from './write-tileset.ts'
import { writeXml } from './write-xml.ts'

export function* textOf(shape: Shape, style: Style): OutputFile['data'] {
  for (const piece of style.dialect === 'xml'
    ? writeXml(shape, style.lastNewline)
    : writeJson(shape, style)) {
    yield style.crlf && typeof piece === 'string' ? piece.replaceAll('\n', '\r\n') : piece
  }
}

/** Puts pictures where they can be found, and says how a file should name each. */
export async function placePictures(pictures: Picture[], output: Output, mapPath: string) {
  const places = new Map<Picture, string>()
  for (const picture of pictures) places.set(picture, await output.picture(picture))
  return (file: string) => (picture: Picture) =>
    file === mapPath && places.get(picture) === output.resolve(picture.path)
      ? picture.path
      : pathFrom(file, places.get(picture)!)
}

/** The tileset that is at a path from the map, if there is one. */
async function tilesetAt(path: string, writing: Writing): Promise<Tileset | undefined> {
  const input = new Input(writing)
  try {
    const bytes = await input.file(path)
    return bytes && (await readTileset(parseTiled(bytes, path, 'tileset').shape, 0, input, path, path))
  } catch (error) {
    if (error instanceof UserError) return undefined
    throw error
  }
}

/** A map's entry for a tileset, without `firstgid`. An external one is referred to, rewritten or copied. */
export async function placeTileset(
  tileset: Tileset,
  writing: Writing,
  output: Output,
  writeStyle: WriteStyle,
  external: boolean,
): Promise<Shape> {
  const { path, digest, raw, columns, ...tiledSource } = tiledSourceOf(tileset)
  if (digest === 'missing') return { source: path }
  const ours = digestOf(tileset)
  const there = external && path !== undefined ? await tilesetAt(path, writing) : undefined
  const digestThere = there && digestOf(there)
  if (digestThere === ours) return { source: path }
  // While the level has not changed it, whatever others have made of the map's own tileset file is left alone.
  const isUnchanged = external && path !== undefined && ours === digest
  if (isUnchanged && (await writing.isTheirs?.(output.resolve(path)))) return { source: path }
  if (columns !== undefined && columns !== numbering(tileset).columns)
    output.notes.add(say('renumbered', { name: tileset.name }))
  const namesFrom = await placePictures(picturesOf({ tilesets: [tileset], layers: [] }), output, writing.path)
  if (!external) return writeTileset(tileset, writeStyle, namesFrom(writing.path))

  const style = (path !== undefined && tiledSource.style) || { dialect: writeStyle.xml ? 'xml' : 'json' }
  const xml = style.dialect === 'xml'
  const head = { type: 'tileset', version: raw?.version ?? '1.10', tiledversion: raw?.tiledversion }
  const textAt = (file: string) =>
    textOf(
      {
        ...head,
        ...writeTileset(tileset, { ...writeStyle, xml, classKey: !!style.classKey }, namesFrom(file)),
      },
      style,
    )
  // The name only proposes the place. Whoever writes to a disk decides whether that file may be replaced.
  const inPlace = there?.name === tileset.name && isInside(output.resolve(path!))
  const isSame = (bytes: Uint8Array, file: string) =>
    pictureHash(bytes) === pictureHash(bytesOf(textAt(file)))
  const file = inPlace
    ? output.resolve(path!)
    : await output.beside(stemOf(path ?? '') || tileset.name, xml ? 'tsx' : 'tsj', isSame)
  output.add(file, textAt(file), inPlace && digestThere === digest)
  return { source: inPlace ? path : pathFrom(writing.path, file) }
}
