import { allObjects } from './extent.ts'
import { allLayers } from './layer.ts'
import type { Level } from './level.ts'
import { withoutFlags } from './tile-cell.ts'

/** The tiles that a level's cells and objects show, as cells without flips. `keysIn` narrows which chunks are read. */
export function tilesInUse(level: Level, keysIn = (layer: string) => level.cells.keys(layer)): Set<number> {
  const tiles = new Set(allObjects(level).map(({ tile = 0 }) => withoutFlags(tile)))
  for (const { id, type } of allLayers(level)) {
    if (type !== 'tile') continue
    for (const key of keysIn(id)) {
      let last = 0
      for (const cell of level.cells.chunk(id, key) ?? [])
        if (cell !== last) tiles.add(withoutFlags((last = cell)))
    }
  }
  tiles.delete(0)
  return tiles
}
