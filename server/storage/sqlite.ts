import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import Database from 'libsql'
import { UserError } from '../../shared/messages/message.ts'
import { makeFolder } from '../files/folder.ts'
import { workers } from '../workers.ts'
import { causeOf, refuse } from '../messages.ts'
import { StoreFailure, type Row, type Sql } from './sql.ts'
import { storeFile } from './sqlite-file.ts'
import type { SqliteAnswer, SqliteRequest, SqliteSettings } from './sqlite-worker.ts'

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
  const workerData: SqliteSettings = { folder: resolve(folder), serving }
  const thread = workers('sqlite-worker', { minThreads: 1, maxThreads: 1, workerData })
  async function ask(request: SqliteRequest): Promise<Row[][]> {
    const answer = (await thread.run(request)) as SqliteAnswer
    if ('refusal' in answer) throw new UserError(answer.refusal)
    if ('failure' in answer) throw new StoreFailure(answer.failure)
    return answer.rows
  }
  return {
    shared: false,
    folder: workerData.folder,
    run: ask,
    async check() {
      await ask('check')
    },
    async hasTable(name) {
      const [rows = []] = await ask([['SELECT name FROM sqlite_master WHERE name = ?', name]])
      return rows.length > 0
    },
    async close() {
      await ask('close').catch(() => {})
      await thread.destroy()
      held?.exec('ROLLBACK')
      held?.close()
    },
  }
}
