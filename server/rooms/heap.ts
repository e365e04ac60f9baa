import { getHeapStatistics } from 'node:v8'
import { readUpdate } from '../../shared/updates/read-update.ts'
import { finishInTurns } from './turn.ts'

/*
 * All rooms share one heap, and running out of it ends the process. Each room has limits of its own, but several can
 * be large at once. So large rooms stop growing and loading first, and their clients keep their edits and try again.
 */

/** Shares of the heap. Below `idle`, no other large room is in memory. */
const SHARE = { idle: 0.15, large: 0.7, any: 0.9 }
const LARGE_ROOM_BYTES = 1024 * 1024
/** At most what a struct needs, and what a stored byte can come to, with all that a map builds on it. */
const HEAP_BYTES = { item: 1500, storedByte: 100 }

function usedShare(moreBytes = 0): number {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics()
  return (used + moreBytes) / limit
}

/** Whether a room of this many stored bytes may take more. */
export const mayGrow = (storedBytes: number): boolean =>
  usedShare() < (storedBytes > LARGE_ROOM_BYTES ? SHARE.large : SHARE.any)

/** So little is left that the largest room must leave. */
export const isHeapFull = (): boolean => usedShare() >= SHARE.any

/** A room is always loaded where nothing else is large, since it was in memory once. */
export async function mayLoad(updates: readonly Uint8Array[]): Promise<boolean> {
  const bytes = updates.reduce((sum, { length }) => sum + length, 0)
  if (bytes <= LARGE_ROOM_BYTES) return mayGrow(bytes)
  if (usedShare() < SHARE.idle || usedShare(bytes * HEAP_BYTES.storedByte) < SHARE.large) return true
  let items = 0
  for (const update of updates) {
    const counting = finishInTurns(
      readUpdate(update, () => {}),
      () => mayGrow(bytes),
    )
    // A damaged update is for loading to deal with.
    items += await counting.then(
      (read) => read?.items ?? Infinity,
      () => 0,
    )
  }
  return usedShare(items * HEAP_BYTES.item) < SHARE.large
}
