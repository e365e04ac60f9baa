import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import { makeFolder } from '../files/folder.ts'
import { workers } from '../jobs/workers.ts'
import { causeOf, refuse } from '../messages.ts'
import type { Row, Sql } from './sql.ts'

const storeFile = (folder: string): string => join(folder, 'tileroom.db')

/** SQLite's own lock, which the system lets go of however the process ends. */
function lock(folder: string): Database.Database {
  try {
    const database = new Database(join(folder, 'lock'))
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE')
    return database
  } catch (error) {
    throw /locked|busy/i.test(causeOf(error))
      ? refuse('store-in-use', { folder })
      : refuse('cannot-write', { path: folder, cause: causeOf(error) })
  }
}

/** A server makes the folder and locks it. Anything else only looks in on a store that exists. */
export function openSqlite(folder: string, { serving }: { serving: boolean }): Sql {
  if (serving) makeFolder(folder, 0o700)
  else if (!existsSync(storeFile(folder))) throw refuse('no-store', { folder })
  const held = serving ? lock(folder) : undefined
  const thread = workers('sqlite-worker', { minThreads: 1, maxThreads: 1, workerData: storeFile(folder) })
  return {
    shared: false,
    run: (statements) => thread.run(statements) as Promise<Row[][]>,
    async hasTable(name) {
      const [rows = []] = await this.run([['SELECT name FROM sqlite_master WHERE name = ?', name]])
      return rows.length > 0
    },
    async close() {
      await thread.run(null).catch(() => {})
      await thread.destroy()
      held?.exec('ROLLBACK')
      held?.close()
    },
  }
}

/** A whole copy as of one instant, while a server goes on writing. */
export function backUp(folder: string, to: string): void {
  if (!existsSync(storeFile(folder))) throw refuse('no-store', { folder })
  if (existsSync(storeFile(to))) throw refuse('not-empty', { place: to })
  makeFolder(to, 0o700)
  const partial = `${storeFile(to)}.partial`
  const database = new Database(storeFile(folder))
  try {
    rmSync(partial, { force: true })
    database.exec('PRAGMA busy_timeout = 5000')
    database.prepare('VACUUM INTO ?').run([partial])
    renameSync(partial, storeFile(to))
  } catch (error) {
    rmSync(partial, { force: true })
    throw refuse('cannot-write', { path: to, cause: causeOf(error) })
  } finally {
    database.close()
  }
}
