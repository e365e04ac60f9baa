import { tilesetAt } from '../level/level.ts'
import { samePoint } from '../level/rect.ts'
import { slotOf, tileIdOf } from '../level/tile-cell.ts'
import { tileArt, tileOf, tilePosition, type Tileset } from '../level/tileset.ts'
import { say } from './messages.ts'
import type { Restoring } from './scope.ts'

/** Whether a sheet still has a tile, in the place that it had. */
function isStillOnSheet(present: Tileset, past: Tileset, id: number): boolean {
  const art = tileArt(present, id)
  if (!art || !present.sheet || !past.sheet) return false
  const { rect, picture } = art
  return (
    samePoint(tilePosition(present.sheet, id), tilePosition(past.sheet, id)) &&
    rect.x + rect.width <= picture.width &&
    rect.y + rect.height <= picture.height
  )
}

/** A collection with some removed pictures back, and those that their animations show. */
function withTilesBack(present: Tileset, past: Tileset, ids: readonly number[]): Tileset {
  const needed = new Set(ids)
  for (const id of needed) for (const { tile } of tileOf(past, id)?.animation ?? []) needed.add(tile)
  const returning = past.tiles.filter(({ id }) => needed.has(id) && !tileOf(present, id))
  return returning.length
    ? { ...present, tiles: [...present.tiles, ...returning].sort((a, b) => a.id - b.id) }
    : present
}

/** The present tilesets, with the deleted tilesets and pictures that some restored tiles need. */
export function tilesetsFor({ now, version, notes }: Restoring, tiles: readonly number[]): Tileset[] {
  const tilesets = new Map(now.tilesets.map((tileset) => [tileset.slot, tileset]))
  for (const past of version.tilesets) {
    const ids = [...new Set(tiles.filter((tile) => slotOf(tile) === past.slot).map(tileIdOf))]
    const present = tilesetAt(now, past.slot)
    if (ids.length === 0) continue
    if (!present) tilesets.set(past.slot, past)
    else if (!present.sheet && !past.sheet) tilesets.set(past.slot, withTilesBack(present, past, ids))
    else {
      const lacking = ids.filter((id) => isStillOnSheet(past, past, id) && !isStillOnSheet(present, past, id))
      if (lacking.length)
        notes.push(say('restore-tiles-changed', { name: present.name, count: lacking.length }))
    }
  }
  return [...tilesets.values()].sort((a, b) => a.slot - b.slot)
}
