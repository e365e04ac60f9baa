import { inflateRawSync } from 'node:zlib'
import { LARGEST_BODY } from '../../shared/document/chunk.ts'
import { decodeEntry, type Entry } from '../../shared/document/entry.ts'
import { FORMAT_MAP, isKnownFormat } from '../../shared/document/format.ts'
import type { Grid } from '../../shared/document/grid.ts'
import { CHUNK_CELLS } from '../../shared/level/cells.ts'
import { enforce } from '../../shared/level/limits.ts'
import type { ContentRule } from '../../shared/updates/admit.ts'

/** More edits than anyone makes offline, and so far below the highest stamp that stamps never run out. */
const STAMP_LEAD = 2 ** 28

/** What a map refuses: a format that would lock it, a stamp that would freeze cells, and cells past the limit. */
export const mapContentRule =
  (grid: Grid): ContentRule =>
  () => {
    let newPlaces: Set<string> | undefined
    let chunkCounts: Map<string, number> | undefined
    return ({ parent, key, binary }) => {
      // A new key always names its map.
      if (parent === FORMAT_MAP && !isKnownFormat(key ?? ''))
        throw new RangeError('An update claims a newer format')
      const entry = binary && decodeEntry(binary, { headersOnly: true })
      if (!entry) return 0
      if (entry.stamp > grid.highestStamp + STAMP_LEAD) throw new RangeError('A stamp is too far ahead')
      if (!entry.writer) checkChunk(entry, (chunkCounts ??= new Map()))
      for (const section of entry.sections) {
        if (grid.has(entry.layer, section.key)) continue
        newPlaces = (newPlaces ?? new Set<string>()).add(`${section.key} ${entry.layer}`)
        enforce('cells', (grid.size + newPlaces.size) * CHUNK_CELLS)
      }
      // The grid keeps about as much for each section as Yjs does for a struct.
      return entry.sections.length
    }
  }

/** A client sends whole chunks only to a server that has lost them. A fold inflates all those of one place at once. */
function checkChunk({ layer, sections }: Entry, counts: Map<string, number>): void {
  for (const { key, bytes } of sections) {
    const place = `${key} ${layer}`
    const count = (counts.get(place) ?? 0) + 1
    enforce('rivalItems', count)
    counts.set(place, count)
    // Unlike the readers' own inflating, this stops at the largest size, and throws.
    inflateRawSync(bytes, { maxOutputLength: LARGEST_BODY })
  }
}
