import * as Y from 'yjs'
import { CHUNK_CELLS } from '../level/cells.ts'
import { enforce } from '../level/limits.ts'
import { decodeEntry } from './entry.ts'
import { FORMAT_MAP, isNewerFormat } from './format.ts'
import type { Grid } from './grid.ts'

/** More edits than anyone makes offline, and so far below the highest stamp that stamps never run out. */
const STAMP_LEAD = 2 ** 28

/** Throws for an update that is malformed, that would freeze cells with its stamp, or that passes the limit. */
export function inspectUpdate(update: Uint8Array, grid: Grid): void {
  let added: Set<string> | undefined
  // Applying a truncated update throws too, but only after it has changed the document.
  for (const struct of Y.decodeUpdate(update).structs) {
    if (!(struct instanceof Y.Item)) continue
    const { content } = struct
    // Until it is applied, an item names a root type by its name.
    const parent: unknown = struct.parent
    if (parent === FORMAT_MAP) enforceKnownFormat(struct)
    const entry = content instanceof Y.ContentBinary && decodeEntry(content.content, { headersOnly: true })
    if (!entry) continue
    if (entry.stamp > grid.highestStamp + STAMP_LEAD) throw new RangeError('A stamp is too far ahead')
    for (const { key } of entry.sections) {
      if (grid.has(entry.layer, key)) continue
      added = (added ?? new Set<string>()).add(`${key} ${entry.layer}`)
      enforce('cells', (grid.size + added.size) * CHUNK_CELLS)
    }
  }
}

/** A new key always names its map in an update, so nobody can lock a room by claiming a newer format. */
function enforceKnownFormat({ parentSub }: Y.Item): void {
  if (isNewerFormat(parentSub ?? '')) throw new RangeError('An update claims a newer format')
}

export { isNewerFormat }
