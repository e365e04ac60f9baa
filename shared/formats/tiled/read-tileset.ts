import { fromBase64 } from 'lib0/buffer'
import { colourFor } from '../../drawing/colours.ts'
import { enforce } from '../../level/limits.ts'
import type { Picture } from '../../level/picture.ts'
import { makeSheet, tilesetSchema, type Tileset } from '../../level/tileset.ts'
import { besideFile, type Input } from '../input.ts'
import { keepPicture } from '../../level/picture-file.ts'
import { check } from '../text.ts'
import { objectId, readAnnotations } from './annotations.ts'
import { readObject } from './objects.ts'
import { readTemplate } from './read-template.ts'
import { readColour, tilesetShape, type Shape, type TilesetShape } from './shape.ts'

type ImageShape = Pick<
  TilesetShape,
  'image' | 'imagedata' | 'imagewidth' | 'imageheight' | 'transparentcolor'
>

/** `from` is the path, from the map, of the file that names the picture; or nothing for the map itself. */
export async function readImage(
  shape: ImageShape,
  input: Input,
  from?: string,
): Promise<Picture | undefined> {
  const { image = '', imagedata = /^data:.*?base64,(.*)/s.exec(image)?.[1], imagewidth, imageheight } = shape
  if (!image && !imagedata) return undefined
  const picture = imagedata
    ? (keepPicture(input.pictures, 'embedded', fromBase64(imagedata.trim())) ?? {
        path: 'embedded',
        width: imagewidth,
        height: imageheight,
      })
    : await input.picture(from ? besideFile(from, image) : image, imagewidth, imageheight)
  const colourKey = readColour(shape.transparentcolor)
  return colourKey ? { ...picture, colourKey } : picture
}

/** Before Tiled 1.2, JSON listed tiles, and apart from them their properties, by id. */
function withTileList(shape: Shape): Shape {
  if (Array.isArray(shape.tiles) && !shape.tileproperties) return shape
  const [tiles = {}, properties = {}] = [shape.tiles, shape.tileproperties] as (
    Record<string, Shape> | undefined
  )[]
  const ids = Object.keys({ ...tiles, ...properties })
  return { ...shape, tiles: ids.map((id) => ({ ...tiles[id], id: Number(id), properties: properties[id] })) }
}

const optionalTile = (tile: number) => (tile < 0 ? undefined : tile)

function readWangSets({ wangsets, terrains, tiles }: TilesetShape, file: string) {
  const terrain = (shape: TilesetShape['terrains'][number], i: number) => ({
    name: shape.name,
    colour: readColour(shape.color) ?? colourFor(i),
    tile: optionalTile(shape.tile),
    probability: shape.probability,
    ...readAnnotations(shape, file),
  })
  const sets = wangsets.map(({ colors, edgecolors, cornercolors, ...set }) => ({
    name: set.name,
    type:
      set.type ??
      (colors.length || (edgecolors.length && cornercolors.length)
        ? 'mixed'
        : edgecolors.length
          ? 'edge'
          : 'corner'),
    tile: optionalTile(set.tile),
    terrains: [...colors, ...edgecolors, ...cornercolors].map(terrain),
    tiles: set.wangtiles.map(({ tileid, wangid }) => ({
      id: tileid,
      wang: wangid.map((index, point) => (index && point % 2 ? index + edgecolors.length : index)),
    })),
    ...readAnnotations(set, file),
  }))
  // The older terrains gave each tile its top left, top right, bottom left and bottom right.
  const old = {
    name: 'Terrains',
    terrains: terrains.map(terrain),
    tiles: tiles.flatMap(({ id, terrain: corners }) =>
      corners ? [{ id, wang: [1, 3, 2, 0].flatMap((corner) => [0, (corners[corner] ?? -1) + 1]) }] : [],
    ),
  }
  return [...(terrains.length ? [old] : []), ...sets].map((set, i) => ({ id: `set-${i + 1}`, ...set }))
}

export async function readTileset(
  raw: Shape,
  slot: number,
  input: Input,
  file: string,
  from?: string,
): Promise<Tileset> {
  const shape = check(tilesetShape, withTileList(raw), file, from ? '' : `tilesets[${slot}]`)
  const { margin, spacing, columns, tilecount } = shape
  const size = { tileWidth: Math.max(1, shape.tilewidth), tileHeight: Math.max(1, shape.tileheight) }
  const length = (count: number, tile: number) => count && 2 * margin + count * (tile + spacing) - spacing
  const declared = {
    imagewidth: shape.imagewidth || length(columns || 16, size.tileWidth),
    imageheight:
      shape.imageheight || length(Math.ceil((tilecount || 256) / (columns || 16)), size.tileHeight),
  }
  const picture = await readImage({ ...shape, ...declared }, input, from)
  const sheet = picture && makeSheet(size, { picture, margin, spacing })
  if (sheet) enforce('tiles', sheet.grids[0]!.columns * sheet.grids[0]!.rows, { file })
  const tiles = []
  for (const tile of new Map(shape.tiles.map((one) => [one.id, one])).values()) {
    const own = await readImage(tile, input, from)
    const { id, x, y, width, height, probability } = tile
    const collision = []
    for (const [i, { template: named, ...object }] of tile.objectgroup?.objects.entries() ?? []) {
      const path = named && besideFile(from ?? '', named)
      const bytes = path && (await input.file(path))
      collision.push(
        readObject(
          object,
          objectId(i + 1),
          undefined,
          file,
          bytes ? readTemplate(bytes, path).object : undefined,
        ),
      )
    }
    tiles.push({
      id,
      probability,
      ...(own && { picture: own }),
      ...(own && width && height && { crop: { x, y, width, height } }),
      animation: tile.animation.map(({ tileid, duration }) => ({ tile: tileid, milliseconds: duration })),
      collision,
      ...readAnnotations({ ...tile, class: tile.class ?? tile.type }, file),
    })
  }
  const tileset = {
    slot,
    name: shape.name,
    ...size,
    ...(sheet && { sheet }),
    offsetX: shape.tileoffset?.x,
    offsetY: shape.tileoffset?.y,
    objectAlignment: shape.objectalignment,
    renderSize: shape.tilerendersize,
    fillMode: shape.fillmode,
    tiles,
    wangSets: readWangSets(shape, file),
    ...readAnnotations(shape, file),
  }
  return check(tilesetSchema, tileset, file, `tileset "${shape.name}"`)
}
