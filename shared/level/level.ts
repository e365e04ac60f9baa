import * as z from 'zod/mini'
import { CellGrid, enforceRange, type Cells, type ChunksByLayer } from './cells.ts'
import { allLayers, cellLayers, type Layer } from './layer.ts'
import { enforce, limits } from './limits.ts'
import type { Picture } from './picture.ts'
import { annotated, colourSchema, number, text, whole } from './properties.ts'
import type { Tileset } from './tileset.ts'

const coordinate = whole(-limits.coordinate, limits.coordinate)
const side = whole(1, limits.side)
const tileSide = z._default(whole(1, limits.pictureSide), 16)

/** The map's own fields: not its tilesets, layers or cells. */
export const mapFieldsSchema = z.object({
  name: text,
  /** The kit whose palette, rules and play mode apply. Without one, the level is for any game. */
  kit: z.optional(z.string()),
  orientation: z._default(z.enum(['orthogonal', 'isometric', 'staggered', 'hexagonal']), 'orthogonal'),
  staggerAxis: z._default(z.enum(['x', 'y']), 'y'),
  /** The parity of the shifted rows or columns, in absolute coordinates. */
  staggerIndex: z._default(z.enum(['odd', 'even']), 'odd'),
  hexSide: z._default(whole(0, limits.pictureSide), 0),
  renderOrder: z._default(z.enum(['right-down', 'right-up', 'left-down', 'left-up']), 'right-down'),
  tileWidth: tileSide,
  tileHeight: tileSide,
  /** In absolute cells, so a resize moves nothing. Null when the map is infinite. */
  bounds: z._default(z.nullable(z.object({ x: coordinate, y: coordinate, width: side, height: side })), null),
  background: z.optional(colourSchema),
  parallaxOriginX: number(0),
  parallaxOriginY: number(0),
  /** From an imported file: new layers and objects are numbered from here, or from above the highest in use. */
  nextNumbers: z.optional(z.object({ layer: whole(0, 2 ** 31 - 1), object: whole(0, 2 ** 31 - 1) })),
  ...annotated,
})

export type MapFields = z.output<typeof mapFieldsSchema>

/** Immutable metadata and read-only cells. Formats, rules and drawing see nothing else. */
export interface Level extends MapFields {
  /** In order of slot. */
  tilesets: readonly Tileset[]
  /** Bottom first. */
  layers: readonly Layer[]
  cells: Cells
}

type Parts = Pick<Level, 'tilesets' | 'layers' | 'cells'>

/** How many groups deep a tree of layers goes. */
export const nestingOf = (layers: readonly Layer[]): number =>
  layers.reduce((most, layer) => Math.max(most, layer.type === 'group' ? 1 + nestingOf(layer.layers) : 0), 0)

/** A level with defaults for whatever is left out. It refuses one that is past a limit. */
export function makeLevel(input: z.input<typeof mapFieldsSchema> & Partial<Parts>): Level {
  const { tilesets = [], layers = [], cells = new CellGrid(), bounds } = input
  if (bounds) {
    enforce('side', Math.max(bounds.width, bounds.height))
    enforceRange(bounds)
  }
  enforce('nesting', nestingOf(layers))
  const flat = allLayers({ layers })
  enforce('layers', flat.length)
  enforce(
    'objects',
    flat.reduce((sum, layer) => sum + (layer.type === 'object' ? layer.objects.length : 0), 0),
  )
  return { ...mapFieldsSchema.parse(input), tilesets, layers, cells }
}

export const tilesetAt = (level: Pick<Level, 'tilesets'>, slot: number): Tileset | undefined =>
  level.tilesets.find((tileset) => tileset.slot === slot)

/** Every picture that the level refers to, repeats included. */
export function picturesOf(level: Pick<Level, 'tilesets' | 'layers'>): Picture[] {
  return [
    ...level.tilesets.flatMap(({ sheet, tiles }) => [sheet?.picture, ...tiles.map((tile) => tile.picture)]),
    ...allLayers(level).map((layer) => (layer.type === 'image' ? layer.picture : undefined)),
  ].filter((picture) => picture !== undefined)
}

/** Of those pictures, the ones that have bytes. */
export const pictureHashes = (level: Pick<Level, 'tilesets' | 'layers'>): string[] =>
  picturesOf(level).flatMap(({ hash }) => hash ?? [])

/** A level as plain data with its own copy of the cells, fit to send to a worker. */
export type PackedLevel = Omit<Level, 'cells'> & { cells: ChunksByLayer }

export const packLevel = (level: Level): PackedLevel => ({
  ...level,
  cells: CellGrid.copyOf(
    level.cells,
    cellLayers(level).map(({ id }) => id),
  ).chunks,
})

export const unpackLevel = (packed: PackedLevel): Level & { cells: CellGrid } => ({
  ...packed,
  cells: new CellGrid(packed.cells),
})
