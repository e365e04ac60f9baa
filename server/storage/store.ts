import * as decoding from 'lib0/decoding'
import type { Keys, Role } from '../../shared/connection/protocol.ts'
import { randomId } from '../../shared/level/id.ts'
import { enforce } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'
import { joined } from '../joined.ts'
import { causeOf, refuse } from '../messages.ts'
import { CommitQueue } from './commit-queue.ts'
import { newKey } from './keys.ts'
import { hostKeyOf, migrate, ROOM_TABLES } from './migrations.ts'
import type { Row, Sql, Statement } from './sql.ts'

export interface RoomRecord {
  id: string
  name: string
  keys: Keys
  updatedAt: number
  deletedAt: number | null
  /** One more each time a server loads the room. Only the latest loader's writes are taken. */
  epoch: number
}

export type Blobs = Map<string, Uint8Array>
type BlobTable = 'pictures' | 'pages'

/** Another server has loaded the room since this one did. */
export class LostRoom extends Error {}

const recordOf = (row: Row): RoomRecord => ({
  id: row.id as string,
  name: row.name as string,
  keys: { owner: row.owner_key as string, edit: row.edit_key as string, view: row.view_key as string },
  updatedAt: row.updated_at as number,
  deletedAt: row.deleted_at as number | null,
  epoch: row.epoch as number,
})

/** PostgreSQL's text cannot hold a NUL. */
export const storable = (text: string): string => text.replaceAll('\0', '').toWellFormed().slice(0, 200)

const pack = (updates: Uint8Array[]) =>
  Buffer.concat(updates.flatMap((update) => [joined([update.length]), update]))

function unpack(rows: Row[]): Uint8Array[] {
  const updates: Uint8Array[] = []
  for (const { data } of rows) {
    const decoder = decoding.createDecoder(data as Uint8Array)
    while (decoding.hasContent(decoder)) updates.push(decoding.readVarUint8Array(decoder))
  }
  return updates
}

export const putBlobs = (table: BlobTable, room: string, blobs: Blobs): Statement[] =>
  Array.from(blobs, ([hash, data]) => [
    `INSERT INTO ${table} VALUES (?, ?, ?) ON CONFLICT DO NOTHING`,
    room,
    hash,
    data,
  ])

const OWNED = 'FROM rooms WHERE id = ? AND epoch = ?'

/**
 * Rooms, their updates and their last valid levels. The files beside this one add the other tables, with `sql`,
 * `rows` and `writeAsHolder`, which nothing outside this folder calls.
 */
export class Store {
  onCommit = (_seconds: number) => {}
  /** Other servers may be using it too. */
  readonly shared: boolean
  private readonly queue: CommitQueue

  private constructor(
    readonly sql: Sql,
    readonly hostKey: string,
  ) {
    this.shared = sql.shared
    this.queue = new CommitQueue(sql, (seconds) => this.onCommit(seconds))
  }

  /** Brings the store up to date. If that fails, `sql` is closed. */
  static async open(sql: Sql): Promise<Store> {
    try {
      await migrate(sql)
      return new Store(sql, await hostKeyOf(sql))
    } catch (error) {
      await sql.close()
      throw error instanceof UserError ? error : refuse('store-failed', { cause: causeOf(error) })
    }
  }

  close(): Promise<void> {
    return this.sql.close()
  }

  answers(): Promise<boolean> {
    return this.rows('SELECT 1').then(
      () => true,
      () => false,
    )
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
        'INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 0, ?)',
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

  async epochs(ids: string[]): Promise<Map<string, number>> {
    const rows = await this.rows(
      `SELECT id, epoch FROM rooms WHERE id IN (${ids.map(() => '?').join()})`,
      ...ids,
    )
    return new Map(rows.map(({ id, epoch }) => [id as string, epoch as number]))
  }

  async updates(id: string): Promise<Uint8Array[]> {
    return unpack(await this.rows('SELECT data FROM updates WHERE room = ? ORDER BY seq', id))
  }

  /** Takes the room from whichever server had it, and reads it. */
  async claim(id: string): Promise<{ record: RoomRecord; updates: Uint8Array[]; seq: number } | undefined> {
    const [[row] = [], rows = []] = await this.queue.commit([
      ['UPDATE rooms SET epoch = epoch + 1 WHERE id = ? AND deleted_at IS NULL RETURNING *', id],
      ['SELECT seq, data FROM updates WHERE room = ? ORDER BY seq', id],
    ])
    return row && { record: recordOf(row), updates: unpack(rows), seq: Number(rows.at(-1)?.seq ?? 0) }
  }

  /** With `whole`, the updates are all of the room, and replace those before. */
  append(room: RoomRecord, seq: number, updates: Uint8Array[], whole: boolean): Promise<void> {
    const { id, epoch } = room
    const replace: Statement = [
      `DELETE FROM updates WHERE room IN (SELECT id ${OWNED}) AND seq < ?`,
      id,
      epoch,
      seq,
    ]
    return this.writeAsHolder(room, [
      [`INSERT INTO updates SELECT id, ?, ? ${OWNED}`, seq, pack(updates), id, epoch],
      ...(whole ? [replace] : []),
    ])
  }

  keepValid(room: RoomRecord, hash: string, state: Uint8Array): Promise<void> {
    const upsert = `INSERT INTO levels SELECT id, ?, ? ${OWNED} ON CONFLICT (room) DO UPDATE SET hash = excluded.hash, data = excluded.data`
    return this.writeAsHolder(room, [[upsert, hash, state, room.id, room.epoch]])
  }

  async validHash(id: string): Promise<string | undefined> {
    return (await this.rows('SELECT hash FROM levels WHERE room = ?', id))[0]?.hash as string | undefined
  }

  async valid(id: string) {
    return (await this.rows('SELECT hash, data FROM levels WHERE room = ?', id))[0] as
      { hash: string; data: Uint8Array } | undefined
  }

  async replaceKey(id: string, role: Exclude<Role, 'owner'>): Promise<string> {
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

  /** A tileset slot that the room has never had. `least` covers slots that a restored backup has not heard of. */
  async takeSlot(id: string, least: number): Promise<number> {
    const next =
      'UPDATE rooms SET next_slot = 1 + CASE WHEN next_slot < ? THEN ? ELSE next_slot END WHERE id = ? RETURNING next_slot'
    const taken = Number((await this.rows(next, least, least, id))[0]?.next_slot)
    enforce('tilesets', taken)
    return taken - 1
  }

  async blobs(table: BlobTable, room: string, wanted: Iterable<string>): Promise<Blobs> {
    const hashes = [...new Set(wanted)]
    const blobs: Blobs = new Map()
    while (hashes.length) {
      const some = hashes.splice(0, 200)
      const rows = await this.rows(
        `SELECT hash, data FROM ${table} WHERE room = ? AND hash IN (${some.map(() => '?').join()})`,
        room,
        ...some,
      )
      for (const { hash, data } of rows) blobs.set(hash as string, data as Uint8Array)
    }
    return blobs
  }

  async hashes(table: BlobTable, room: string): Promise<string[]> {
    return (await this.rows(`SELECT hash FROM ${table} WHERE room = ?`, room)).map(
      ({ hash }) => hash as string,
    )
  }

  /** The first statement locks the room's row, so that a claim comes wholly before this write or wholly after. */
  async writeAsHolder({ id, epoch, name, updatedAt }: RoomRecord, statements: Statement[]): Promise<void> {
    const lock: Statement = [
      'UPDATE rooms SET name = ?, updated_at = ? WHERE id = ? AND epoch = ? RETURNING id',
      storable(name),
      updatedAt,
      id,
      epoch,
    ]
    const [owned] = await this.queue.commit([lock, ...statements])
    if (!owned?.length) throw new LostRoom()
  }
}
