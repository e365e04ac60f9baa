import { randomBytes } from 'node:crypto'
import { causeOf, refuse } from '../messages.ts'
import type { Sql, Statement } from './sql.ts'

const STORE_FORMAT = 1

/** 128 random bits. */
export const newKey = (): string => randomBytes(16).toString('base64url')

const TIME = 'DOUBLE PRECISION'

export const TABLES = {
  settings: 'name TEXT PRIMARY KEY, value TEXT NOT NULL',
  rooms: `id TEXT PRIMARY KEY, name TEXT NOT NULL, owner_key TEXT NOT NULL, edit_key TEXT NOT NULL, view_key TEXT NOT NULL,
    created_at ${TIME} NOT NULL, updated_at ${TIME} NOT NULL, deleted_at ${TIME}, epoch INTEGER NOT NULL, next_slot INTEGER NOT NULL`,
  updates: 'room TEXT, seq INTEGER, data BYTEA NOT NULL, PRIMARY KEY (room, seq)',
  levels: 'room TEXT PRIMARY KEY, hash TEXT NOT NULL, data BYTEA NOT NULL',
  files:
    'folded_name TEXT PRIMARY KEY, name TEXT NOT NULL, room TEXT NOT NULL, title TEXT NOT NULL, hashes TEXT NOT NULL',
  pictures: 'room TEXT, hash TEXT, data BYTEA NOT NULL, PRIMARY KEY (room, hash)',
  pages: 'room TEXT, hash TEXT, data BYTEA NOT NULL, PRIMARY KEY (room, hash)',
  versions: `room TEXT, id TEXT, root TEXT NOT NULL, name TEXT NOT NULL, reason TEXT NOT NULL, authors TEXT NOT NULL,
    created_at ${TIME} NOT NULL, PRIMARY KEY (room, id)`,
}

const create = (table: keyof typeof TABLES): Statement => [
  `CREATE TABLE IF NOT EXISTS ${table} (${TABLES[table]})`,
]
const setting = (name: string, value: string): Statement => [
  'INSERT INTO settings VALUES (?, ?) ON CONFLICT DO NOTHING',
  name,
  value,
]

/** Makes the tables of a new store, refuses a newer one, and returns the host key. */
export async function prepare(sql: Sql): Promise<string> {
  const read = (name: string): Statement => ['SELECT value FROM settings WHERE name = ?', name]
  const run = (statements: Statement[]) =>
    sql
      .run(statements)
      .catch((error: unknown) => Promise.reject(refuse('store-failed', { cause: causeOf(error) })))
  const found = Number((await run([create('settings'), read('format')]))[1]![0]?.value ?? STORE_FORMAT)
  if (found > STORE_FORMAT) throw refuse('newer-store', { found })
  const results = await run([
    ...(Object.keys(TABLES) as (keyof typeof TABLES)[]).map(create),
    ['CREATE INDEX IF NOT EXISTS files_by_room ON files (room)'],
    setting('format', String(STORE_FORMAT)),
    setting('host_key', newKey()),
    read('host_key'),
  ])
  return String(results.at(-1)![0]!.value)
}

/** Copies a whole store into one that has no rooms. Rooms go last, so none appears before all of it is there. */
export async function copyStore(from: Sql, to: Sql, place: string): Promise<number> {
  await Promise.all([prepare(from), prepare(to)])
  if ((await to.run([['SELECT id FROM rooms LIMIT 1']]))[0]!.length) throw refuse('not-empty', { place })
  const copy = async (table: string, where = '', ...values: string[]) => {
    const [rows = []] = await from.run([[`SELECT * FROM ${table} ${where}`, ...values]])
    const inserts = rows.map((row): Statement => {
      const names = Object.keys(row)
      return [
        `INSERT INTO ${table} (${names.join()}) VALUES (${names.map(() => '?').join()})`,
        ...Object.values(row),
      ]
    })
    await to.run([[`DELETE FROM ${table} ${where}`, ...values], ...inserts])
  }
  const [rooms = []] = await from.run([['SELECT id FROM rooms']])
  for (const { id } of rooms) {
    for (const table of Object.keys(TABLES).slice(2)) await copy(table, 'WHERE room = ?', String(id))
  }
  await copy('settings')
  await copy('rooms')
  return rooms.length
}
