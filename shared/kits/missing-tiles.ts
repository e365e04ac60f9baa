import { setIfUndefined } from 'lib0/map'
import { cellOfObject } from '../drawing/object-cells.ts'
import { eachPainted, type Cells } from '../level/cells.ts'
import { allLayers, type Layer } from '../level/layer.ts'
import { tilesetAt, type Level } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import type { Problem } from '../level/problem.ts'
import type { Point } from '../level/rect.ts'
import { slotOf, tileIdOf, withoutFlags } from '../level/tile-cell.ts'
import { gridOf, tileOf, tilePosition, type Tileset } from '../level/tileset.ts'
import { messages } from '../messages/message.ts'

const { say } = messages({
  'missing-tileset': {
    en: 'Layer "{layer}" uses a tileset that the map no longer has. Cells and objects: {count}.',
    zh: '图层“{layer}”用到了地图中已不存在的图块集，涉及 {count} 个格子或对象。',
  },
  'missing-tile': {
    en: 'Layer "{layer}" uses tiles that their tileset does not have. Cells and objects: {count}.',
    zh: '图层“{layer}”用到了图块集中没有的图块，涉及 {count} 个格子或对象。',
  },
})

/** Files from other editors often name a few tiles past the end of a sheet, and games cope with that. */
const SEVERITY = { 'missing-tileset': 'error', 'missing-tile': 'warning' } as const

type Lack = keyof typeof SEVERITY

export const isMissingTiles = ({ code }: Problem): boolean => Object.hasOwn(SEVERITY, code)

function hasTile(tileset: Tileset, id: number): boolean {
  const { sheet } = tileset
  if (!sheet) return !!tileOf(tileset, id)
  const position = tilePosition(sheet, id)
  // A picture that was never found has no size to go by.
  if (!position || !sheet.picture.hash) return !!position
  const { columns, rows } = gridOf(tileset, sheet)
  return position.x < columns && position.y < rows
}

/** What a level lacks to show a tile cell, if anything. */
export function lackOf(level: Pick<Level, 'tilesets'>, cell: number): Lack | undefined {
  if (withoutFlags(cell) === 0) return undefined
  const tileset = tilesetAt(level, slotOf(cell))
  if (!tileset) return 'missing-tileset'
  return hasTile(tileset, tileIdOf(cell)) ? undefined : 'missing-tile'
}

/** The keys of a layer's chunks that hold a cell with no tile. The page runs this over every cell as people paint. */
function lackingKeys(level: Level, layer: string): number[] {
  // Cells that were found to be sound, each at a place in the table that its tile, slot and flips give.
  const sound = new Uint32Array(1 << 12)
  const placeOf = (cell: number) => Math.imul(cell, 0x9e37_79b1) >>> 20
  return [...level.cells.keys(layer)].filter((key) => {
    const chunk = level.cells.chunk(layer, key) ?? []
    for (let i = 0; i < chunk.length; i++) {
      const cell = chunk[i]!
      if (cell === 0 || sound[placeOf(cell)] === cell) continue
      if (lackOf(level, cell)) return true
      sound[placeOf(cell)] = cell
    }
    return false
  })
}

/** Visits a layer's cells, or its objects, that draw nothing. */
export function eachMissing(
  level: Level,
  layer: Layer,
  visit: (lack: Lack, cell: Point, object?: LevelObject) => void,
): void {
  if (layer.type === 'tile') {
    const cells: Cells = {
      keys: (id) => lackingKeys(level, id),
      chunk: (id, key) => level.cells.chunk(id, key),
    }
    eachPainted({ cells, bounds: level.bounds }, layer.id, (x, y, cell) => {
      const lack = lackOf(level, cell)
      if (lack) visit(lack, { x, y })
    })
  }
  for (const object of layer.type === 'object' ? layer.objects : []) {
    const lack = lackOf(level, object.tile ?? 0)
    if (lack) visit(lack, cellOfObject(level, object), object)
  }
}

/** A problem for each layer with tiles or tilesets that are gone, which marks up to `mostCells` of them. */
export const missingTiles = (level: Level, mostCells: number): Problem[] =>
  allLayers(level).flatMap((layer) => {
    const found = new Map<Lack, { count: number; cells: Point[] }>()
    eachMissing(level, layer, (lack, cell) => {
      const places = setIfUndefined(found, lack, () => ({ count: 0, cells: [] as Point[] }))
      if (places.count++ < mostCells) places.cells.push(cell)
    })
    return Array.from(found, ([lack, { count, cells }]) => ({
      ...say(lack, { layer: layer.name, count }),
      severity: SEVERITY[lack],
      cells,
    }))
  })
