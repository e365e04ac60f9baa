import { CHUNK_CELLS } from '../level/cells.ts'
import { enforce } from '../level/limits.ts'
import type { ContentRule } from '../updates/admit.ts'
import { decodeEntry } from './entry.ts'
import { FORMAT_MAP, isKnownFormat } from './format.ts'
import type { Grid } from './grid.ts'

/** More edits than anyone makes offline, and so far below the highest stamp that stamps never run out. */
const STAMP_LEAD = 2 ** 28

/** What a map refuses: a format that would lock it, a stamp that would freeze cells, and cells past the limit. */
export const mapContentRule =
  (grid: Grid): ContentRule =>
  () => {
    let newChunks: Set<string> | undefined
    return ({ parent, key, binary }) => {
      // A new key always names its map.
      if (parent === FORMAT_MAP && !isKnownFormat(key ?? ''))
        throw new RangeError('An update claims a newer format')
      const entry = binary && decodeEntry(binary, { headersOnly: true })
      if (!entry) return 0
      if (entry.stamp > grid.highestStamp + STAMP_LEAD) throw new RangeError('A stamp is too far ahead')
      for (const section of entry.sections) {
        if (grid.has(entry.layer, section.key)) continue
        newChunks = (newChunks ?? new Set<string>()).add(`${section.key} ${entry.layer}`)
        enforce('cells', (grid.size + newChunks.size) * CHUNK_CELLS)
      }
      return Math.max(0, entry.sections.length - 1)
    }
  }
