import { CHUNK_CELLS, chunkRect, type Cells, differingKeys } from '../level/cells.ts'
import type { Level } from '../level/level.ts'
import { isWithin, type Rect } from '../level/rect.ts'
import { Area } from '../painting/area.ts'
import { changedPaths, type Path } from '../records/merge-fields.ts'
import { cellLayersIn, stateOf, type Item, type State } from './state.ts'

/** The other fields only record how a file was written. */
export const isContent = ([field]: Path): boolean =>
  !['source', 'number', 'nextNumbers'].includes(String(field))

export const changedContent = (before: Item, after: Item): Path[] =>
  before.fields === after.fields
    ? []
    : changedPaths(before.kind, before.fields, after.fields).filter(isContent)

/** Visits the cells of a layer, inside some bounds, that two levels disagree on. */
export function eachDifference(
  a: Cells,
  b: Cells,
  layer: string,
  bounds: Rect | null,
  visit: (x: number, y: number, inB: number) => void,
): void {
  for (const key of differingKeys(a, b, layer)) {
    const [before, after] = [a.chunk(layer, key), b.chunk(layer, key)]
    const { x, y } = chunkRect(key)
    for (let i = 0; i < CHUNK_CELLS; i++) {
      const value = after?.[i] ?? 0
      if (value === (before?.[i] ?? 0)) continue
      if (isWithin(bounds, x + (i & 31), y + (i >> 5))) visit(x + (i & 31), y + (i >> 5), value)
    }
  }
}

export const keysIn = (...states: State[]): Set<string> =>
  new Set(states.flatMap(({ items }) => [...items.keys()]))

export const cellLayerIds = (...states: State[]): Set<string> =>
  new Set(states.flatMap(({ items }) => cellLayersIn(items).map(({ id }) => id)))

/** The cells that differ in any layer, and how many cells, parts and fields of parts do. */
export function difference(
  from: Level,
  to: Level,
): { area: Area; cells: number; parts: number; fields: number } {
  const [a, b] = [stateOf(from), stateOf(to)]
  const area = new Area()
  let cells = 0
  for (const id of cellLayerIds(a, b)) {
    eachDifference(a.cells, b.cells, id, b.bounds, (x, y) => {
      cells++
      area.add(x, y)
    })
  }
  const changed = Array.from(keysIn(a, b), (key) => {
    const [before, after] = [a.items.get(key), b.items.get(key)]
    return before && after ? changedContent(before, after).length : 1
  })
  return {
    area,
    cells,
    parts: changed.filter(Boolean).length,
    fields: changed.reduce((sum, count) => sum + count, 0),
  }
}
