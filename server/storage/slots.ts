import pLimit from 'p-limit'
import { limits, pastLimit } from '../../shared/level/limits.ts'
import { storable } from './sql.ts'
import type { Store } from './store.ts'

/**
 * The server cannot tell an unused slot from one whose tileset is in someone's offline copy, so a slot stays its
 * taker's for good. Only what is taken past these counts of unused slots, as no real work does, is merely lent.
 */
export const MOST_KEPT = { byTaker: 128, byRoom: 768 }

interface GivenSlot {
  slot: number
  /** Null if it is only lent. */
  taker: string | null
  /** Higher for each slot that the room gives. */
  turn: number
}

/** Slots below `first` were the room's own when it was made. */
function chooseSlot(given: GivenSlot[], used: ReadonlySet<number>, first: number): number | undefined {
  const taken = new Set([...used, ...given.map(({ slot }) => slot)])
  const free = Array.from({ length: limits.tilesets }, (_, slot) => slot).filter((slot) => !taken.has(slot))
  const highest = Math.max(first - 1, ...taken)
  const longestLent = given.find(({ slot, taker }) => taker === null && !used.has(slot))
  // A gap among the low slots is likelier to be a tileset that only someone else still knows of.
  return free.find((slot) => slot > highest) ?? free.at(-1) ?? longestLent?.slot
}

function mayKeep(given: GivenSlot[], used: ReadonlySet<number>, taker: string): boolean {
  const kept = given.filter((one) => one.taker !== null && !used.has(one.slot))
  return (
    kept.length < MOST_KEPT.byRoom && kept.filter((one) => one.taker === taker).length < MOST_KEPT.byTaker
  )
}

const inTurn = pLimit(1)

/** A slot for a new tileset. `used` has each slot that the room's document has ever held, deleted or not. */
export const giveSlot = (
  store: Store,
  room: string,
  used: ReadonlySet<number>,
  taker: string,
): Promise<number> =>
  inTurn(async () => {
    const name = storable(taker)
    for (;;) {
      const [[row] = [], rows = []] = await store.sql.run([
        ['SELECT next_slot FROM rooms WHERE id = ?', room],
        ['SELECT slot, taker, turn FROM slots WHERE room = ? ORDER BY turn', room],
      ])
      const given = rows.map(({ slot, taker, turn }) => ({ slot, taker, turn }) as GivenSlot)
      const slot = chooseSlot(given, used, Number(row?.next_slot))
      if (slot === undefined) throw pastLimit('tilesets', limits.tilesets + 1)
      const turn = (given.at(-1)?.turn ?? 0) + 1
      // No row comes back if another server gave the slot in the meantime.
      const written = await store.rows(
        `INSERT INTO slots VALUES (?, ?, ?, ?) ON CONFLICT (room, slot)
          DO UPDATE SET taker = excluded.taker, turn = excluded.turn WHERE slots.turn < excluded.turn RETURNING slot`,
        room,
        slot,
        mayKeep(given, used, name) ? name : null,
        turn,
      )
      if (written.length) return slot
    }
  })
