import { CHUNK_CELLS, chunkRect, type Cells, type ChunksByLayer } from '../level/cells.ts'
import { cellLayers, findLayer, type CellLayer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { isWithin } from '../level/rect.ts'
import { withoutFlags } from '../level/tile-cell.ts'
import { say } from './messages.ts'
import type { Restoring } from './scope.ts'

const BLANK = new Uint32Array(CHUNK_CELLS)

/** One layer's restored chunks, the tiles in the restored cells, and counts of the cells that were left out. */
function restoreLayer({ now, version, area }: Restoring, { id, type }: CellLayer) {
  // A document holds on to a deleted layer's cells, but they are no part of the map.
  const [present, past] = [now, version].map((level) => findLayer(level, id) && level.cells)
  const restored = { chunks: new Map<number, Uint32Array>(), tiles: new Set<number>(), outside: 0, newer: 0 }
  for (const key of new Set([...(present?.keys(id) ?? []), ...(past?.keys(id) ?? [])])) {
    if (area && !area.chunks.has(key)) continue
    const [from, to] = [present?.chunk(id, key) ?? BLANK, past?.chunk(id, key) ?? BLANK]
    const corner = chunkRect(key)
    for (let i = 0; i < CHUNK_CELLS; i++) {
      const [x, y] = [corner.x + (i & 31), corner.y + (i >> 5)]
      if (area && !area.has(x, y)) continue
      const [wasInside, staysInside] = [isWithin(version.bounds, x, y), isWithin(now.bounds, x, y)]
      if (wasInside && !staysInside && to[i]) restored.outside++
      if (!wasInside && staysInside && from[i]) restored.newer++
      if (!wasInside || !staysInside) continue
      if (type === 'tile' && to[i]) restored.tiles.add(withoutFlags(to[i]!))
      if (from[i] === to[i]) continue
      if (!restored.chunks.has(key)) restored.chunks.set(key, from.slice())
      restored.chunks.get(key)![i] = to[i]!
    }
  }
  return restored
}

/** The cells of a level's layers with some chunks replaced. It copies nothing, so the rest stay live. */
function overlaid(level: Level, replaced: ChunksByLayer): Cells {
  const layers = new Set(cellLayers(level).map(({ id }) => id))
  const beneath = (layer: string) => (layers.has(layer) ? level.cells : undefined)
  return {
    keys: (layer) =>
      new Set([...(beneath(layer)?.keys(layer) ?? []), ...(replaced.get(layer)?.keys() ?? [])]),
    chunk: (layer, key) => replaced.get(layer)?.get(key) ?? beneath(layer)?.chunk(layer, key),
  }
}

export interface RestoredCells {
  cells: Cells
  /** The layers whose cells change. */
  layers: string[]
  /** The tiles that the restored cells show. */
  tiles: number[]
}

/** In an area, a layer that is newer than the version is emptied, since the area showed none of it then. */
export function restoreCells(restoring: Restoring): RestoredCells {
  const { now, version, notes } = restoring
  const layers = new Map([...cellLayers(now), ...cellLayers(version)].map((layer) => [layer.id, layer]))
  const changed: ChunksByLayer = new Map()
  const tiles = new Set<number>()
  let [outside, newer] = [0, 0]
  for (const layer of layers.values()) {
    if (!restoring.layers.has(layer.id)) continue
    const restored = restoreLayer(restoring, layer)
    if (restored.chunks.size > 0 && !restoring.mayChange(layer.id)) continue
    if (restored.chunks.size > 0) changed.set(layer.id, restored.chunks)
    for (const tile of restored.tiles) tiles.add(tile)
    outside += restored.outside
    newer += restored.newer
  }
  if (outside) notes.push(say('restore-outside', { count: outside }))
  if (newer) notes.push(say('restore-newer-cells', { count: newer }))
  return { cells: overlaid(now, changed), layers: [...changed.keys()], tiles: [...tiles] }
}
