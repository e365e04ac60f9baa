import type { Role } from '../../shared/connection/protocol.ts'
import { randomId } from '../../shared/level/id.ts'
import { UserError } from '../../shared/messages/message.ts'
import { enforceDiskReserve } from '../files/disk-reserve.ts'
import { causeOf, refuse } from '../messages.ts'
import { CommitQueue } from './commit-queue.ts'
import { newKey } from './keys.ts'
import { formatOf, hostKeyOf, migrate, MIGRATIONS, ROOM_TABLES } from './migrations.ts'
import { pack, unpack } from './packed-updates.ts'
import { LostRoom, RoomHolds, WHILE_HELD, type StoredRoom } from './room-holds.ts'
import { recordOf, type RoomRecord } from './room-record.ts'
import { storable, type Row, type Sql, type Statement } from './sql.ts'

export { LostRoom, storable, type RoomRecord }

export type Blobs = Map<string, Uint8Array>
export type BlobTable = 'pictures' | 'pages'

export interface ValidLevel {
  /** Of its text. */
  hash: string
  /** Its document. */
  data: Uint8Array
}

export const bytesOfAll = (blobs: Iterable<Uint8Array>): number =>
  [...blobs].reduce((sum, { length }) => sum + length, 0)

export const putBlobs = (table: BlobTable, room: string, blobs: Blobs): Statement[] =>
  Array.from(blobs, ([hash, data]) => [
    `INSERT INTO ${table} VALUES (?, ?, ?) ON CONFLICT DO NOTHING`,
    room,
    hash,
    data,
  ])

/**
 * Rooms, their updates and their last valid levels. The files beside this one add the other tables, with `sql`,
 * `rows` and `holds.write`, which nothing outside this folder calls.
 */
export class Store {
  onCommit = (_seconds: number) => {}
  /** Other servers may be using it too. */
  readonly shared: boolean
  readonly holds: RoomHolds

  private constructor(
    readonly sql: Sql,
    readonly hostKey: string,
  ) {
    this.shared = sql.shared
    this.holds = new RoomHolds(sql, new CommitQueue(sql, (seconds) => this.onCommit(seconds)))
  }

  /** Without `upgrade` an older store stays so, since its server may be running. If it fails, `sql` is closed. */
  static async open(sql: Sql, { upgrade = true } = {}): Promise<Store> {
    try {
      const format = await formatOf(sql)
      await migrate(sql, upgrade || format === 0 ? MIGRATIONS : MIGRATIONS.slice(0, format))
      return new Store(sql, await hostKeyOf(sql))
    } catch (error) {
      await sql.close()
      throw error instanceof UserError ? error : refuse('store-failed', { cause: causeOf(error) })
    }
  }

  close(): Promise<void> {
    return this.sql.close()
  }

  check(): Promise<void> {
    return this.sql.check()
  }

  async rows(...statement: Statement): Promise<Row[]> {
    return (await this.sql.run([statement]))[0]!
  }

  /** `also` gives more rows for the room, which go in with it or not at all. */
  async create(
    name: string,
    update: Uint8Array,
    pictures: Blobs,
    nextSlot: number,
    also: (id: string) => Statement[],
  ) {
    const [id, keys, now] = [randomId(), { owner: newKey(), edit: newKey(), view: newKey() }, Date.now()]
    await this.sql.run([
      [
        `INSERT INTO rooms (id, name, owner_key, edit_key, view_key, created_at, updated_at, epoch, next_slot)
          VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)`,
        id,
        storable(name),
        keys.owner,
        keys.edit,
        keys.view,
        now,
        now,
        nextSlot,
      ],
      ['INSERT INTO updates VALUES (?, 0, ?)', id, pack([update])],
      ...putBlobs('pictures', id, pictures),
      ...also(id),
    ])
    return { id, keys }
  }

  async room(id: string): Promise<RoomRecord | undefined> {
    return (await this.rows('SELECT * FROM rooms WHERE id = ?', storable(id))).map(recordOf)[0]
  }

  async rooms(): Promise<RoomRecord[]> {
    return (await this.rows('SELECT * FROM rooms ORDER BY updated_at DESC')).map(recordOf)
  }

  async roomsById(ids: string[]): Promise<Map<string, RoomRecord>> {
    const rows = await this.rows(`SELECT * FROM rooms WHERE id IN (${ids.map(() => '?').join()})`, ...ids)
    return new Map(rows.map(recordOf).map((record) => [record.id, record]))
  }

  async updates(id: string): Promise<Uint8Array[]> {
    return unpack(await this.rows('SELECT data FROM updates WHERE room = ? ORDER BY seq', id))
  }

  /** What a room's rows in a table take. It reads none of them. */
  async bytesIn(table: BlobTable | 'updates' | 'levels', room: string): Promise<number> {
    const [row] = await this.rows(`SELECT sum(length(data)) AS bytes FROM ${table} WHERE room = ?`, room)
    return Number(row?.bytes ?? 0)
  }

  /** Call it before adding what is not an edit. A database that is elsewhere is its host's to watch. */
  async enforceSpace(bytes: number): Promise<void> {
    // Until a checkpoint the bytes are both in the log and in the store.
    if (this.sql.folder) await enforceDiskReserve(this.sql.folder, 2 * bytes)
  }

  claim(id: string): Promise<StoredRoom | undefined> {
    return this.holds.claim(id)
  }

  /** With `whole`, the updates are all of the room, and replace those before. */
  append(room: RoomRecord, seq: number, updates: Uint8Array[], whole: boolean): Promise<void> {
    return this.holds.write(room, (...held) => {
      const add: Statement = [
        `INSERT INTO updates SELECT id, ?, ? ${WHILE_HELD}`,
        seq,
        pack(updates),
        ...held,
      ]
      const dropOlder: Statement = [
        `DELETE FROM updates WHERE room IN (SELECT id ${WHILE_HELD}) AND seq < ?`,
        ...held,
        seq,
      ]
      return whole ? [add, dropOlder] : [add]
    })
  }

  keepValid(room: RoomRecord, hash: string, state: Uint8Array): Promise<void> {
    const upsert = `INSERT INTO levels SELECT id, ?, ? ${WHILE_HELD} ON CONFLICT (room) DO UPDATE SET hash = excluded.hash, data = excluded.data`
    return this.holds.write(room, (...held) => [[upsert, hash, state, ...held]])
  }

  async validHash(id: string): Promise<string | undefined> {
    return (await this.rows('SELECT hash FROM levels WHERE room = ?', id))[0]?.hash as string | undefined
  }

  async valid(id: string): Promise<ValidLevel | undefined> {
    const [row] = await this.rows('SELECT hash, data FROM levels WHERE room = ?', id)
    return row && { hash: row.hash as string, data: row.data as Uint8Array }
  }

  async replaceKey(id: string, role: Role): Promise<string> {
    const key = newKey()
    await this.rows(`UPDATE rooms SET ${role}_key = ? WHERE id = ?`, key, id)
    return key
  }

  /** A new epoch, so that whichever server has the room lets go of it. */
  async setDeleted(id: string, at: number | null): Promise<void> {
    await this.rows('UPDATE rooms SET deleted_at = ?, epoch = epoch + 1 WHERE id = ?', at, id)
  }

  /** Removes for good the rooms that were deleted before a time. */
  async purge(before: number): Promise<void> {
    const gone = (table: string): Statement => [
      `DELETE FROM ${table} WHERE room IN (SELECT id FROM rooms WHERE deleted_at < ?)`,
      before,
    ]
    await this.sql.run([...ROOM_TABLES.map(gone), ['DELETE FROM rooms WHERE deleted_at < ?', before]])
  }

  blobs(table: BlobTable, room: string, wanted: Iterable<string>): Promise<Blobs> {
    return this.byHash<Uint8Array>('data', table, room, wanted)
  }

  /** In bytes. It reads none of them. */
  sizes(table: BlobTable, room: string, wanted: Iterable<string>): Promise<Map<string, number>> {
    return this.byHash<number>('length(data)', table, room, wanted)
  }

  async hashes(table: BlobTable, room: string): Promise<string[]> {
    return (await this.rows(`SELECT hash FROM ${table} WHERE room = ?`, room)).map(
      ({ hash }) => hash as string,
    )
  }

  private async byHash<Value>(column: string, table: BlobTable, room: string, wanted: Iterable<string>) {
    const hashes = [...new Set(wanted)]
    const found = new Map<string, Value>()
    while (hashes.length) {
      const some = hashes.splice(0, 200)
      const rows = await this.rows(
        `SELECT hash, ${column} AS value FROM ${table} WHERE room = ? AND hash IN (${some.map(() => '?').join()})`,
        room,
        ...some,
      )
      for (const { hash, value } of rows) found.set(hash as string, value as Value)
    }
    return found
  }
}
