import type { Cells } from '../level/cells.ts'
import { slotOf, tileCell, tileIdOf } from '../level/tile-cell.ts'
import { tilesInUse } from '../level/tile-use.ts'
import { tileOf, type Tileset } from '../level/tileset.ts'
import { changedContent } from './difference.ts'
import type { Report } from './report.ts'
import { levelFrom, tilesetIn, tilesetKey, type Items, type Sides } from './state.ts'

function hasTile(items: Items, cell: number): boolean {
  const tileset = tilesetIn(items, slotOf(cell))
  return !!tileset && !!(tileset.sheet ?? tileOf(tileset, tileIdOf(cell)))
}

/** Whether a cell names a tile that was there, and is no more. */
export const isTileGone = (cell: number, before: Items, after: Items): boolean =>
  cell !== 0 && hasTile(before, cell) && !hasTile(after, cell)

/** Takes the other side's deletions of tilesets, and of a collection's tiles, unless the merged map shows them. */
export function removeUnusedTiles(
  items: Items,
  cells: Cells,
  { ours, base, theirBase, theirs }: Sides,
  report: Report,
): void {
  let used: Set<number> | undefined
  const inUse = () => (used ??= tilesInUse(levelFrom(items, cells)))

  function removeTileset(key: string, { slot, name }: Tileset): void {
    const original = base.items.get(key)
    if (!original || changedContent(original, ours.items.get(key)!).length > 0)
      report.add('delete-conflict', { name })
    else if ([...inUse()].some((cell) => slotOf(cell) === slot)) report.add('tiles-conflict', { name })
    else report.changes += Number(items.delete(key))
  }

  function putBackTilesInUse(key: string, { slot, name, tiles }: Tileset): void {
    const merged = tilesetIn(items, slot)!
    const needed = tiles.filter(
      ({ id }) => !hasTile(items, tileCell(slot, id)) && inUse().has(tileCell(slot, id)),
    )
    if (needed.length === 0) return
    const all = [...merged.tiles, ...needed].sort((a, b) => a.id - b.id)
    items.set(key, { ...items.get(key)!, fields: { ...merged, tiles: all } })
    report.changes = Math.max(0, report.changes - needed.length)
    report.add('tiles-conflict', { name })
  }

  for (const { fields } of ours.items.values()) {
    if (!('slot' in fields)) continue
    const key = tilesetKey(fields.slot)
    if (theirBase.items.has(key) && !theirs.items.has(key)) removeTileset(key, fields)
    else putBackTilesInUse(key, fields)
  }
}
