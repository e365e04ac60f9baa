import { refuse } from '../messages.ts'
import { ROOM_TABLES } from './migrations.ts'
import type { Row, Statement } from './sql.ts'
import type { Store } from './store.ts'

function insertion(table: string, row: Row): Statement {
  const names = Object.keys(row)
  return [
    `INSERT INTO ${table} (${names.join()}) VALUES (${names.map(() => '?').join()})`,
    ...Object.values(row),
  ]
}

/** Copies a whole store into one that has no rooms. Rooms go last, so none appears before all of it is there. */
export async function copyStore(from: Store, to: Store, place: string): Promise<number> {
  if ((await to.rooms()).length) throw refuse('not-empty', { place })
  async function copy(table: string, where = '', ...values: string[]): Promise<void> {
    const rows = await from.rows(`SELECT * FROM ${table} ${where}`, ...values)
    await to.sql.run([
      [`DELETE FROM ${table} ${where}`, ...values],
      ...rows.map((row) => insertion(table, row)),
    ])
  }
  const rooms = await from.rooms()
  for (const { id } of rooms) for (const table of ROOM_TABLES) await copy(table, 'WHERE room = ?', id)
  await copy('settings')
  await copy('rooms')
  return rooms.length
}
