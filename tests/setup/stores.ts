import { describe } from 'vitest'
import { openPostgres } from '../../server/storage/postgres.ts'
import type { Sql } from '../../server/storage/sql.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { hasPostgres, postgres } from './postgres.ts'
import { folder } from './server.ts'

/** Runs tests on each kind of database. `open` makes an empty one. */
export function onEachDatabase(title: string, tests: (open: () => Promise<Sql>) => void) {
  describe(`${title} on SQLite`, () => tests(async () => openSqlite(folder(), { serving: true })))
  describe.skipIf(!hasPostgres)(`${title} on PostgreSQL`, () =>
    tests(async () => openPostgres((await postgres()).url)),
  )
}
