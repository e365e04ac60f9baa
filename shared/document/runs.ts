import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { CHUNK_CELLS } from '../level/cells.ts'

/** In a buffer, a cell that the edit leaves alone. */
export const UNTOUCHED = -1

/** An edit to one chunk while it is being made: a u32 for each cell, or `UNTOUCHED`. */
export type ChunkBuffer = Float64Array

export const makeChunkBuffer = (): ChunkBuffer => new Float64Array(CHUNK_CELLS).fill(UNTOUCHED)

/**
 * The touched cells as runs of variable-length integers: cells skipped, length, value, then that run's number
 * from each of `beside`.
 */
export function encodeRuns(buffer: ChunkBuffer, beside: readonly ChunkBuffer[] = []): Uint8Array {
  const encoder = encoding.createEncoder()
  let written = 0
  for (let start = 0; start < CHUNK_CELLS;) {
    const value = buffer[start]!
    let end = start + 1
    while (end < CHUNK_CELLS && buffer[end] === value) end++
    if (value !== UNTOUCHED) {
      for (const column of beside) {
        let same = start + 1
        while (same < end && column[same] === column[start]) same++
        end = same
      }
      encoding.writeVarUint(encoder, start - written)
      encoding.writeVarUint(encoder, end - start)
      encoding.writeVarUint(encoder, value)
      for (const column of beside) encoding.writeVarUint(encoder, column[start]!)
      written = end
    }
    start = end
  }
  return encoding.toUint8Array(encoder)
}

/** Visits each run, and fills `beside` with what was written beside it. It throws on malformed bytes. */
export function eachRun(
  runs: Uint8Array,
  visit: (start: number, end: number, value: number) => void,
  beside: readonly ChunkBuffer[] = [],
): void {
  const decoder = decoding.createDecoder(runs)
  for (let end = 0; decoding.hasContent(decoder);) {
    const start = end + decoding.readVarUint(decoder)
    end = start + decoding.readVarUint(decoder)
    const value = decoding.readVarUint(decoder)
    if (!(end <= CHUNK_CELLS && value <= 0xffff_ffff)) throw new RangeError('A run leaves its chunk')
    for (const column of beside) column.fill(decoding.readVarUint(decoder), start, end)
    visit(start, end, value)
  }
}
