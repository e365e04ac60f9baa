import { randomId } from '../../shared/level/id.ts'
import type { CommitQueue } from './commit-queue.ts'
import { unpack } from './packed-updates.ts'
import { recordOf, type RoomRecord } from './room-record.ts'
import { storable, type Row, type Sql, type Statement } from './sql.ts'

/** Another server has loaded the room since this one did. */
export class LostRoom extends Error {}

/** For a statement of `write`. Its values are the room's id and epoch. */
export const WHILE_HELD = 'FROM rooms WHERE id = ? AND epoch = ?'

const TAKE = 'UPDATE rooms SET epoch = epoch + 1, holder = ? WHERE id = ? AND deleted_at IS NULL'

export interface StoredRoom {
  record: RoomRecord
  updates: Uint8Array[]
  /** The number of its last row of updates. */
  seq: number
}

function storedRoomOf([rooms, rows = []]: Row[][]): StoredRoom | undefined {
  const row = rooms?.[0]
  return row && { record: recordOf(row), updates: unpack(rows), seq: Number(rows.at(-1)?.seq ?? 0) }
}

/** Which server may write each room: the one that loaded it last. */
export class RoomHolds {
  /** This run of this server. It stands in a room's row from its loading until its level file is known to be current. */
  readonly holder = randomId()
  /** Rooms that were read while the store took no writes. */
  private readonly untaken = new WeakMap<RoomRecord, { seq: number; taking?: Promise<void> }>()

  constructor(
    private readonly sql: Sql,
    private readonly queue: CommitQueue,
  ) {}

  /** Takes the room from whichever server had it, and reads it. On a full disk the taking waits for its first write. */
  async claim(id: string): Promise<StoredRoom | undefined> {
    const updates: Statement = ['SELECT seq, data FROM updates WHERE room = ? ORDER BY seq', id]
    try {
      return storedRoomOf(await this.queue.commit([[`${TAKE} RETURNING *`, this.holder, id], updates]))
    } catch {
      const row: Statement = ['SELECT * FROM rooms WHERE id = ? AND deleted_at IS NULL', id]
      const stored = storedRoomOf(await this.sql.run([row, updates]))
      if (stored) this.untaken.set(stored.record, { seq: stored.seq })
      return stored
    }
  }

  /** Each statement must test `WHILE_HELD`. Rejects with `LostRoom` if another server has the room. */
  async write(room: RoomRecord, statements: (id: string, epoch: number) => Statement[]): Promise<void> {
    const untaken = this.untaken.get(room)
    if (untaken)
      await (untaken.taking ??= this.takeLate(room, untaken.seq).finally(() => (untaken.taking = undefined)))
    const { id, epoch, name, updatedAt } = room
    // This locks the room's row, so that a claim comes wholly before the write or wholly after.
    const lock: Statement = [
      'UPDATE rooms SET name = ?, updated_at = ? WHERE id = ? AND epoch = ? RETURNING id',
      storable(name),
      updatedAt,
      id,
      epoch,
    ]
    const [held] = await this.queue.commit([lock, ...statements(id, epoch)])
    if (!held?.length) throw new LostRoom()
  }

  /** Says that the room leaves memory with its level file current, so that nobody needs to catch that up. */
  release(room: RoomRecord): Promise<void> {
    return this.write(room, (...held) => [
      ['UPDATE rooms SET holder = NULL WHERE id = ? AND epoch = ?', ...held],
    ])
  }

  /** Only if nobody has loaded or written the room since it was read. */
  private async takeLate(room: RoomRecord, seq: number): Promise<void> {
    const [[taken] = [], [last] = []] = await this.queue.commit([
      [`${TAKE} AND epoch = ? RETURNING epoch`, this.holder, room.id, room.epoch],
      ['SELECT max(seq) AS seq FROM updates WHERE room = ?', room.id],
    ])
    if (!taken || last?.seq !== seq) throw new LostRoom()
    room.epoch = Number(taken.epoch)
    this.untaken.delete(room)
  }
}
