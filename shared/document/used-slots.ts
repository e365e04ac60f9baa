import type * as Y from 'yjs'
import { limits } from '../level/limits.ts'

/** The slots of all tilesets that a document has had. A deleted or undone one keeps its record, so it can come back. */
export function slotsEverUsed(doc: Y.Doc): Set<number> {
  const records = doc.getMap('records')
  const slots = Array.from({ length: limits.tilesets }, (_, slot) => slot)
  return new Set(slots.filter((slot) => records.has(`tileset:${slot}`)))
}
