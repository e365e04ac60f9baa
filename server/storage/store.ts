import { setTimeout as sleep } from 'node:timers/promises'
import * as decoding from 'lib0/decoding'
import type { Keys, Role } from '../../shared/connection/protocol.ts'
import { randomId } from '../../shared/level/id.ts'
import { enforce } from '../../shared/level/limits.ts'
import { joined } from '../joined.ts'
import { newKey, prepare, TABLES } from './schema.ts'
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

const MOST_GATHERING_MILLISECONDS = 100
const OWNED = 'FROM rooms WHERE id = ? AND epoch = ?'

/** Rooms, their updates, their last valid levels and their pictures. */
export class Store {
  onCommit = (_seconds: number) => {}
  private queue: { statements: Statement[]; resolve(rows: Row[][]): void; reject(error: unknown): void }[] =
    []
  private committing = false

  private constructor(
    readonly sql: Sql,
    readonly hostKey: string,
  ) {}

  static async open(sql: Sql): Promise<Store> {
    try {
      return new Store(sql, await prepare(sql))
    } catch (error) {
      await sql.close()
      throw error
    }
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
    const [[row] = [], rows = []] = await this.commit([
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
    return this.own(room, [
      [`INSERT INTO updates SELECT id, ?, ? ${OWNED}`, seq, pack(updates), id, epoch],
      ...(whole ? [replace] : []),
    ])
  }

  keepValid(room: RoomRecord, hash: string, state: Uint8Array, ...also: Statement[]): Promise<void> {
    const upsert = `INSERT INTO levels SELECT id, ?, ? ${OWNED} ON CONFLICT (room) DO UPDATE SET hash = excluded.hash, data = excluded.data`
    return this.own(room, [[upsert, hash, state, room.id, room.epoch], ...also])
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
    await this.sql.run([
      ...Object.keys(TABLES).slice(2).map(gone),
      ['DELETE FROM rooms WHERE deleted_at < ?', before],
    ])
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
  private async own({ id, epoch, name, updatedAt }: RoomRecord, statements: Statement[]): Promise<void> {
    const lock: Statement = [
      'UPDATE rooms SET name = ?, updated_at = ? WHERE id = ? AND epoch = ? RETURNING id',
      storable(name),
      updatedAt,
      id,
      epoch,
    ]
    const [owned] = await this.commit([lock, ...statements])
    if (!owned?.length) throw new LostRoom()
  }

  /** Whatever arrives during one commit goes into the next, so that many rooms share each wait for the disk. */
  private commit(statements: Statement[]): Promise<Row[][]> {
    return new Promise((resolve, reject) => {
      this.queue.push({ statements, resolve, reject })
      if (!this.committing) void this.drain()
    })
  }

  private async drain(): Promise<void> {
    this.committing = true
    while (this.queue.length) {
      const group = this.queue.splice(0)
      const started = performance.now()
      try {
        const results = await this.sql.run(group.flatMap(({ statements }) => statements))
        this.onCommit((performance.now() - started) / 1000)
        for (const write of group) write.resolve(results.splice(0, write.statements.length))
      } catch (error) {
        for (const write of group) write.reject(error)
      }
      // The busier the store, the more it is worth gathering for the next commit.
      await sleep(Math.min(MOST_GATHERING_MILLISECONDS, group.length * 10))
    }
    this.committing = false
  }
}
