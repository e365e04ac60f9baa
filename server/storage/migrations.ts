import { causeOf, refuse } from '../messages.ts'
import { newKey } from './keys.ts'
import type { Sql, Statement } from './sql.ts'

/**
 * The store's format is the number of these that it has had. Add to the end, and never change one that was released.
 * Each is one transaction, in the SQL that SQLite and PostgreSQL share. Times are milliseconds since 1970.
 */
export const MIGRATIONS: readonly (readonly string[])[] = [
  // 1: rooms, and what belongs to each.
  [
    `CREATE TABLE rooms (id TEXT PRIMARY KEY, name TEXT NOT NULL,
      owner_key TEXT NOT NULL, edit_key TEXT NOT NULL, view_key TEXT NOT NULL,
      created_at DOUBLE PRECISION NOT NULL, updated_at DOUBLE PRECISION NOT NULL, deleted_at DOUBLE PRECISION,
      epoch INTEGER NOT NULL, next_slot INTEGER NOT NULL)`,
    'CREATE TABLE updates (room TEXT, seq INTEGER, data BYTEA NOT NULL, PRIMARY KEY (room, seq))',
    'CREATE TABLE levels (room TEXT PRIMARY KEY, hash TEXT NOT NULL, data BYTEA NOT NULL)',
    `CREATE TABLE files (folded_name TEXT PRIMARY KEY, name TEXT NOT NULL, room TEXT NOT NULL,
      title TEXT NOT NULL, hashes TEXT NOT NULL)`,
    'CREATE INDEX files_by_room ON files (room)',
    'CREATE TABLE pictures (room TEXT, hash TEXT, data BYTEA NOT NULL, PRIMARY KEY (room, hash))',
    'CREATE TABLE pages (room TEXT, hash TEXT, data BYTEA NOT NULL, PRIMARY KEY (room, hash))',
    `CREATE TABLE versions (room TEXT, id TEXT, root TEXT NOT NULL, name TEXT NOT NULL, reason TEXT NOT NULL,
      authors TEXT NOT NULL, created_at DOUBLE PRECISION NOT NULL, PRIMARY KEY (room, id))`,
  ],
  // 2: level files that catch up after a crash, and say when one was left alone. The rooms that a release without
  // this had open when it ended are those that changed in its last five minutes.
  [
    'ALTER TABLE rooms ADD COLUMN holder TEXT',
    "UPDATE rooms SET holder = '' WHERE updated_at > (SELECT max(updated_at) FROM rooms) - 300000",
    'CREATE INDEX held_rooms ON rooms (id) WHERE holder IS NOT NULL',
    'CREATE TABLE servers (id TEXT PRIMARY KEY, beats INTEGER NOT NULL)',
    'ALTER TABLE files ADD COLUMN left_alone TEXT',
  ],
  // 3: unused pictures, and who has each tileset slot. Those given so far count as one nameless taker's.
  [
    'CREATE TABLE unused_pictures (room TEXT, hash TEXT, since DOUBLE PRECISION NOT NULL, PRIMARY KEY (room, hash))',
    'CREATE TABLE slots (room TEXT, slot INTEGER, taker TEXT, turn INTEGER NOT NULL, PRIMARY KEY (room, slot))',
    `WITH RECURSIVE numbers (slot) AS (VALUES (0) UNION ALL SELECT slot + 1 FROM numbers WHERE slot < 1023)
      INSERT INTO slots SELECT id, slot, CASE WHEN slot < 128 THEN '' END, slot FROM rooms, numbers WHERE slot < next_slot`,
  ],
]

/** The tables with a `room` column. Purging a room and copying a store go through all of them. */
export const ROOM_TABLES = [
  'updates',
  'levels',
  'files',
  'pictures',
  'pages',
  'versions',
  'unused_pictures',
  'slots',
]

async function setting(sql: Sql, name: string): Promise<string | undefined> {
  if (!(await sql.hasTable('settings'))) return undefined
  const [[row] = []] = await sql.run([['SELECT value FROM settings WHERE name = ?', name]])
  return row && String(row.value)
}

/** 0 for a database that holds no store. */
export const formatOf = async (sql: Sql): Promise<number> => Number((await setting(sql, 'format')) ?? 0)

export const hostKeyOf = async (sql: Sql): Promise<string> => (await setting(sql, 'host_key'))!

const transactionOf = (format: number, migration: readonly string[]): Statement[] => [
  ['CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)'],
  // Of several servers that start together, only one can insert this.
  ['INSERT INTO settings VALUES (?, ?)', `migrated_to_${format}`, new Date().toISOString()],
  ...migration.map((text): Statement => [text]),
  ["INSERT INTO settings VALUES ('host_key', ?) ON CONFLICT DO NOTHING", newKey()],
  [
    "INSERT INTO settings VALUES ('format', ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
    String(format),
  ],
]

/** Brings a store up to date, or makes one. One that is up to date, or newer, is not written to. */
export async function migrate(sql: Sql, migrations = MIGRATIONS): Promise<void> {
  for (;;) {
    const found = await formatOf(sql)
    if (found > migrations.length) throw refuse('newer-store', { found })
    const migration = migrations[found]
    if (!migration) return
    try {
      await sql.run(transactionOf(found + 1, migration))
    } catch (error) {
      const byAnotherServer = (await formatOf(sql)) > found
      if (!byAnotherServer) throw refuse('migration-failed', { format: found + 1, cause: causeOf(error) })
    }
  }
}
