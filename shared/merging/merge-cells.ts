import { CellGrid, cellReader, CHUNK_CELLS, chunkKeyAt, indexInChunk, type Cells } from '../level/cells.ts'
import type { LayerFields } from '../level/layer.ts'
import { contains, isWithin } from '../level/rect.ts'
import { eachDifference } from './difference.ts'
import { isTileGone } from './merge-tilesets.ts'
import { CellTally, type Report } from './report.ts'
import { cellLayersIn, chunksOf, layerKey, mapIn, type Items, type Sides } from './state.ts'

/** A layer's chunks, each copied only when it is first written to. */
export function draftOf(cells: Cells, layer: string) {
  const chunks = chunksOf(cells, layer)
  const copies = new Map<number, Uint32Array>()
  function set(x: number, y: number, value: number): void {
    const key = chunkKeyAt(x, y)
    if (!copies.has(key)) {
      copies.set(key, chunks.get(key)?.slice() ?? new Uint32Array(CHUNK_CELLS))
      chunks.set(key, copies.get(key)!)
    }
    copies.get(key)![indexInChunk(x, y)] = value
  }
  return { chunks, set }
}

/** Where the other side grew the map, it replaces the hidden cells that it never saw. */
function eachOfTheirChanges(
  { base, theirBase, theirs }: Sides,
  id: string,
  visit: (x: number, y: number, value: number) => void,
) {
  const wasSeen = (x: number, y: number) => isWithin(theirBase.bounds, x, y)
  eachDifference(
    theirBase.cells,
    theirs.cells,
    id,
    theirs.bounds,
    (x, y, value) => wasSeen(x, y) && visit(x, y, value),
  )
  if (JSON.stringify(theirBase.bounds) === JSON.stringify(theirs.bounds)) return
  eachDifference(
    base.cells,
    theirs.cells,
    id,
    theirs.bounds,
    (x, y, value) => wasSeen(x, y) || visit(x, y, value),
  )
}

function mergeLayer({ id, name, type }: LayerFields, items: Items, sides: Sides, report: Report) {
  const draft = draftOf(sides.ours.cells, id)
  if (!sides.theirs.items.has(layerKey(id))) return draft.chunks
  const { bounds } = mapIn(items)
  const [original, own] = [cellReader(sides.base.cells, id), cellReader(sides.ours.cells, id)]
  const goneTiles = new Map<number, boolean>()
  const isGone = (value: number) =>
    goneTiles.get(value) ?? goneTiles.set(value, isTileGone(value, sides.theirs.items, items)).get(value)
  const [clashes, gone] = [new CellTally(), new CellTally()]
  eachOfTheirChanges(sides, id, (x, y, value) => {
    if (own(x, y) === value) return
    if (own(x, y) !== original(x, y)) return clashes.add(x, y)
    if (value && ((bounds && !contains(bounds, x, y)) || (type === 'tile' && isGone(value))))
      return gone.add(x, y)
    draft.set(x, y, value)
    report.changes++
  })
  report.addCells('cell-conflict', name, clashes)
  report.addCells('cell-gone', name, gone)
  return draft.chunks
}

/** The cells of the merged layers, with the other side's changes wherever we made none. */
export const mergeCells = (items: Items, sides: Sides, report: Report): CellGrid =>
  new CellGrid(
    new Map(cellLayersIn(items).map((layer) => [layer.id, mergeLayer(layer, items, sides, report)])),
  )
