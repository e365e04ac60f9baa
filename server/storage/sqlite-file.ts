import { statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import { causeOf, refuse } from '../messages.ts'

const SMALLEST_PAGE = 512
/** Reading every page of a larger store would keep its rooms closed for too long. */
const MOST_CHECKED_BYTES = 512 * 1024 * 1024
const SETTINGS = 'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216'

export const storeFile = (folder: string): string => join(folder, 'tileroom.db')

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size

/** SQLite would take these for a new store, and remove the log that may hold the last of the old one. */
function enforceNotEmptied(file: string): void {
  const size = sizeOf(file)
  if (size === undefined && sizeOf(`${file}-wal`))
    throw refuse('store-damaged', { file, cause: 'only its write-ahead log is there' })
  if (size !== undefined && size < SMALLEST_PAGE)
    throw refuse('store-damaged', { file, cause: `it has ${size} bytes` })
}

function connect(file: string, lockingMode: 'NORMAL' | 'EXCLUSIVE'): Database.Database {
  const database = new Database(file)
  try {
    database.exec(`PRAGMA busy_timeout = 2000; PRAGMA locking_mode = ${lockingMode}; ${SETTINGS}`)
    // The first read makes the log and its index.
    database.exec('SELECT count(*) FROM sqlite_master')
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** A full disk has no room for the log's index, which a connection that shuts others out keeps in memory. */
function connectEvenIfFull(file: string): Database.Database {
  try {
    return connect(file, 'NORMAL')
  } catch (error) {
    if (!/I\/O error|disk is full/.test(causeOf(error))) throw error
    return connect(file, 'EXCLUSIVE')
  }
}

/** Makes the store if there is none, and refuses a damaged one. `thorough` reads every page to find out. */
export function openStoreFile(file: string, { thorough }: { thorough: boolean }): Database.Database {
  enforceNotEmptied(file)
  try {
    const database = connectEvenIfFull(file)
    if (!thorough || (sizeOf(file) ?? 0) > MOST_CHECKED_BYTES) return database
    const [{ quick_check: found }] = database.prepare('PRAGMA quick_check(1)').all() as [
      { quick_check: string },
    ]
    if (found === 'ok') return database
    throw new Error(`it is malformed: ${found.split('\n').at(-1)}`)
  } catch (error) {
    const cause = causeOf(error)
    throw /malformed|not a database|corrupt|file format/.test(cause)
      ? refuse('store-damaged', { file, cause })
      : refuse('store-failed', { cause: `${file}: ${cause}` })
  }
}

/** Changes if the store or its log is removed, replaced or emptied. SQLite would go on writing to the old ones. */
export function identityOf(file: string): string {
  const [store, log] = [file, `${file}-wal`].map((path) =>
    statSync(path, { throwIfNoEntry: false, bigint: true }),
  )
  return `${store?.size ? store.ino : ''} ${log?.ino}`
}
