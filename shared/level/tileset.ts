import * as z from 'zod/mini'
import { idSchema } from './id.ts'
import { limits } from './limits.ts'
import { objectSchema } from './object.ts'
import { pictureSchema, type Picture } from './picture.ts'
import { annotated, colourSchema, list, number, text, whole } from './properties.ts'
import type { Point, Rect } from './rect.ts'

const tileId = whole(0, limits.tiles - 1)
const pixels = (least: number) => whole(least, limits.pictureSide)

const tileSchema = z.object({
  id: tileId,
  /** In a collection: the tile's own picture, or the part of it that `crop` gives. */
  picture: z.optional(pictureSchema),
  crop: z.optional(z.object({ x: pixels(0), y: pixels(0), width: pixels(0), height: pixels(0) })),
  probability: number(1),
  animation: list(z.object({ tile: tileId, milliseconds: whole(0, 2 ** 31 - 1) })),
  collision: list(objectSchema),
  ...annotated,
})

const terrainSchema = z.object({
  name: text,
  colour: colourSchema,
  tile: z.optional(tileId),
  probability: number(1),
  ...annotated,
})

const wangSetSchema = z.object({
  id: idSchema,
  name: text,
  type: z._default(z.enum(['corner', 'edge', 'mixed']), 'corner'),
  tile: z.optional(tileId),
  terrains: list(terrainSchema),
  /** `wang` runs clockwise from the top edge: edge, corner, edge… 0 is none, 1 the first terrain. */
  tiles: list(z.object({ id: tileId, wang: z.array(whole(0, 255)).check(z.length(8)) })),
  ...annotated,
})

const sheetSchema = z.object({
  picture: pictureSchema,
  margin: z._default(pixels(0), 0),
  spacing: z._default(pixels(0), 0),
  /**
   * The grids that this sheet has had, each containing the one before. Ids run through the first row by row,
   * then through what each later one adds, so a painted cell keeps its tile when the picture grows.
   */
  grids: z.array(z.object({ columns: pixels(0), rows: pixels(0) })).check(z.minLength(1)),
})

export const tilesetSchema = z.object({
  slot: whole(0, limits.tilesets - 1),
  name: text,
  tileWidth: pixels(1),
  tileHeight: pixels(1),
  /** Absent in a collection of pictures. */
  sheet: z.optional(sheetSchema),
  offsetX: number(0),
  offsetY: number(0),
  objectAlignment: z._default(
    z.enum([
      'unspecified',
      'topleft',
      'top',
      'topright',
      'left',
      'center',
      'right',
      'bottomleft',
      'bottom',
      'bottomright',
    ]),
    'unspecified',
  ),
  renderSize: z._default(z.enum(['tile', 'grid']), 'tile'),
  fillMode: z._default(z.enum(['stretch', 'preserve-aspect-fit']), 'stretch'),
  /** Every tile of a collection; of a sheet, only the tiles that have something to say. */
  tiles: list(tileSchema),
  wangSets: list(wangSetSchema),
  ...annotated,
})

export type Tileset = z.output<typeof tilesetSchema>
export type Sheet = z.output<typeof sheetSchema>
export type Tile = z.output<typeof tileSchema>
export type WangSet = z.output<typeof wangSetSchema>
type Grid = Sheet['grids'][number]
type TileSize = Pick<Tileset, 'tileWidth' | 'tileHeight'>

export const makeTileset = (fields: z.input<typeof tilesetSchema>): Tileset => tilesetSchema.parse(fields)
export const makeTile = (fields: z.input<typeof tileSchema>): Tile => tileSchema.parse(fields)
export const makeWangSet = (fields: z.input<typeof wangSetSchema>): WangSet => wangSetSchema.parse(fields)

/** How many whole tiles the sheet's present picture holds. The margin counts on the top and left only. */
export function gridOf(size: TileSize, { picture, margin, spacing }: Omit<Sheet, 'grids'>): Grid {
  const count = (length: number, tile: number) =>
    Math.max(0, Math.floor((length - margin + spacing) / (tile + spacing)))
  return { columns: count(picture.width, size.tileWidth), rows: count(picture.height, size.tileHeight) }
}

/** A sheet for a picture. Given the sheet that it replaces, every tile keeps its id and its place. */
export function makeSheet(size: TileSize, cut: Omit<Sheet, 'grids'>, replaced?: Sheet): Sheet {
  const grid = gridOf(size, cut)
  const last = replaced?.grids.at(-1)
  if (!replaced || !last) return { ...cut, grids: [grid] }
  const grown = { columns: Math.max(grid.columns, last.columns), rows: Math.max(grid.rows, last.rows) }
  const same = grown.columns === last.columns && grown.rows === last.rows
  return { ...cut, grids: same ? replaced.grids : [...replaced.grids, grown] }
}

const NO_GRID: Grid = { columns: 0, rows: 0 }

/** The id of the tile at a column and row of the sheet. */
export function tileIdAt({ grids }: Sheet, column: number, row: number): number | undefined {
  let inner = NO_GRID
  for (const grid of grids) {
    if (column >= 0 && row >= 0 && column < grid.columns && row < grid.rows) {
      // Before it come the inner grid, and the places ahead of it that are outside the inner grid.
      return row * grid.columns + column + Math.max(0, inner.rows - row - 1) * inner.columns
    }
    inner = grid
  }
  return undefined
}

/** The column (x) and row (y) of a tile in the sheet. */
export function tilePosition({ grids }: Sheet, id: number): Point | undefined {
  let inner = NO_GRID
  for (const grid of grids) {
    if (id >= 0 && id < grid.columns * grid.rows) {
      if (id >= inner.rows * grid.columns) return { x: id % grid.columns, y: Math.floor(id / grid.columns) }
      const added = id - inner.columns * inner.rows
      const width = grid.columns - inner.columns
      return { x: inner.columns + (added % width), y: Math.floor(added / width) }
    }
    inner = grid
  }
  return undefined
}

const tilesById = new WeakMap<Tileset, Map<number, Tile>>()

export function tileOf(tileset: Tileset, id: number): Tile | undefined {
  let tiles = tilesById.get(tileset)
  if (!tiles) tilesById.set(tileset, (tiles = new Map(tileset.tiles.map((tile) => [tile.id, tile]))))
  return tiles.get(id)
}

/** Where a tile's pixels are. */
export function tileArt(tileset: Tileset, id: number): { picture: Picture; rect: Rect } | undefined {
  const { sheet, tileWidth: width, tileHeight: height } = tileset
  if (!sheet) {
    const { picture, crop } = tileOf(tileset, id) ?? {}
    return picture && { picture, rect: crop ?? { x: 0, y: 0, width: picture.width, height: picture.height } }
  }
  const position = tilePosition(sheet, id)
  if (!position) return undefined
  const x = sheet.margin + position.x * (width + sheet.spacing)
  const y = sheet.margin + position.y * (height + sheet.spacing)
  return { picture: sheet.picture, rect: { x, y, width, height } }
}
