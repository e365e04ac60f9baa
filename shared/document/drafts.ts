import {
  CHUNK_CELLS,
  chunkKeyAt,
  eachChunkIn,
  enforceRange,
  indexInChunk,
  sameChunk,
  type CellEdit,
  type Cells,
  type Run,
} from '../level/cells.ts'
import { enforce } from '../level/limits.ts'
import { intersect, type Rect } from '../level/rect.ts'
import { refuse } from './messages.ts'
import type { Draft } from './runs.ts'

/** An edit to a layer, chunk by chunk: each function fills in a blank draft of its chunk. */
export type Drafts = Map<number, (draft: Draft) => void>

/** Where runs overlap, the later one wins. What lies outside the bounds is left out. */
export function draftRuns(runs: Iterable<Run | CellEdit>, bounds: Rect | null): Drafts {
  const drafts: Drafts = new Map()
  const piecesByKey = new Map<number, number[]>()
  for (const run of runs) {
    if (!Number.isInteger(run.x) || !Number.isInteger(run.y) || !Number.isInteger(run.value)) {
      throw refuse('bad-cell', { x: run.x, y: run.y, value: run.value })
    }
    const whole = { x: run.x, y: run.y, width: 'length' in run ? run.length : 1, height: 1 }
    const row = clip(whole, bounds)
    if (!row) continue
    for (let x = row.x, end = row.x + row.width; x < end; x = (x | 31) + 1) {
      const key = chunkKeyAt(x, row.y)
      let pieces = piecesByKey.get(key)
      if (!pieces) {
        enforce('cells', (piecesByKey.size + 1) * CHUNK_CELLS)
        piecesByKey.set(key, (pieces = []))
      }
      pieces.push(indexInChunk(x, row.y), Math.min(end, (x | 31) + 1) - x, run.value >>> 0)
    }
  }
  for (const [key, pieces] of piecesByKey) {
    drafts.set(key, (draft) => {
      for (let i = 0; i < pieces.length; i += 3)
        draft.fill(pieces[i + 2]!, pieces[i]!, pieces[i]! + pieces[i + 1]!)
    })
  }
  return drafts
}

export function draftRect(rect: Rect, values: ArrayLike<number>, bounds: Rect | null): Drafts {
  const drafts: Drafts = new Map()
  const inside = clip(rect, bounds)
  if (!inside) return drafts
  enforce('cells', inside.width * inside.height)
  eachChunkIn(inside, (key, part) =>
    drafts.set(key, (draft) => {
      for (let y = part.y; y < part.y + part.height; y++) {
        const from = (y - rect.y) * rect.width + part.x - rect.x
        const to = indexInChunk(part.x, y)
        for (let i = 0; i < part.width; i++) draft[to + i] = values[from + i]! >>> 0
      }
    }),
  )
  return drafts
}

/** Only the cells that differ. */
export function draftDifference(now: Cells, layer: string, wanted: Cells, wantedLayer = layer): Drafts {
  const drafts: Drafts = new Map()
  for (const key of new Set([...now.keys(layer), ...wanted.keys(wantedLayer)])) {
    if (sameChunk(now.chunk(layer, key), wanted.chunk(wantedLayer, key))) continue
    drafts.set(key, (draft) => {
      const before = now.chunk(layer, key)
      const after = wanted.chunk(wantedLayer, key)
      for (let i = 0; i < CHUNK_CELLS; i++) {
        const value = after?.[i] ?? 0
        if (value !== (before?.[i] ?? 0)) draft[i] = value
      }
    })
  }
  return drafts
}

function clip(rect: Rect, bounds: Rect | null): Rect | undefined {
  if (bounds) return intersect(rect, bounds)
  enforceRange(rect)
  return rect
}
