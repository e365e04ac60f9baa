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
import type { ChunkBuffer } from './runs.ts'

/** An edit to a layer, chunk by chunk: each function fills in a blank buffer of its chunk. */
export type ChunkWrites = Map<number, (buffer: ChunkBuffer) => void>

/** Where runs overlap, the later one wins. What lies outside the bounds is left out. */
export function writesOfRuns(runs: Iterable<Run | CellEdit>, bounds: Rect | null): ChunkWrites {
  const writes: ChunkWrites = new Map()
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
    writes.set(key, (buffer) => {
      for (let i = 0; i < pieces.length; i += 3)
        buffer.fill(pieces[i + 2]!, pieces[i]!, pieces[i]! + pieces[i + 1]!)
    })
  }
  return writes
}

export function writesOfRect(rect: Rect, values: ArrayLike<number>, bounds: Rect | null): ChunkWrites {
  const writes: ChunkWrites = new Map()
  const inside = clip(rect, bounds)
  if (!inside) return writes
  enforce('cells', inside.width * inside.height)
  eachChunkIn(inside, (key, part) =>
    writes.set(key, (buffer) => {
      for (let y = part.y; y < part.y + part.height; y++) {
        const from = (y - rect.y) * rect.width + part.x - rect.x
        const to = indexInChunk(part.x, y)
        for (let i = 0; i < part.width; i++) buffer[to + i] = values[from + i]! >>> 0
      }
    }),
  )
  return writes
}

/** Only the cells that differ. */
export function writesOfDifference(
  now: Cells,
  layer: string,
  wanted: Cells,
  wantedLayer = layer,
): ChunkWrites {
  const writes: ChunkWrites = new Map()
  for (const key of new Set([...now.keys(layer), ...wanted.keys(wantedLayer)])) {
    if (sameChunk(now.chunk(layer, key), wanted.chunk(wantedLayer, key))) continue
    writes.set(key, (buffer) => {
      const before = now.chunk(layer, key)
      const after = wanted.chunk(wantedLayer, key)
      for (let i = 0; i < CHUNK_CELLS; i++) {
        const value = after?.[i] ?? 0
        if (value !== (before?.[i] ?? 0)) buffer[i] = value
      }
    })
  }
  return writes
}

function clip(rect: Rect, bounds: Rect | null): Rect | undefined {
  if (bounds) return intersect(rect, bounds)
  enforceRange(rect)
  return rect
}
