import type Database from 'libsql'
import { Piscina } from 'piscina'
import { UserError, type Message } from '../../shared/messages/message.ts'
import { rescue } from './backup.ts'
import type { Row, Statement } from './sql.ts'
import { identityOf, openStoreFile, storeFile } from './sqlite-file.ts'

export interface SqliteSettings {
  folder: string
  serving: boolean
}
export type SqliteRequest = Statement[] | 'check' | 'close'
export type SqliteAnswer = { rows: Row[][] } | { refusal: Message } | { failure: string }

const { folder, serving } = Piscina.workerData as SqliteSettings
const file = storeFile(folder)
const prepared = new Map<string, Database.Statement<unknown[]>>()
let opened: { database: Database.Database; identity: string; advice?: string } | undefined
let closed = false

const open = () =>
  (opened ??= { database: openStoreFile(file, { thorough: serving }), identity: identityOf(file) })

function enforceInPlace(): void {
  const store = open()
  if (identityOf(file) === store.identity) return
  store.advice ??= serving ? rescue(store.database, folder) : ''
  throw new Error(`The store ${file} was removed or replaced, so nothing more is saved. ${store.advice}`)
}

function runOne([text, ...values]: Statement): Row[] {
  const statement = prepared.get(text) ?? open().database.prepare(text)
  if (values.length > 0 && values.length < 20) prepared.set(text, statement)
  const bound = values.map((value) =>
    value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length) : value,
  )
  if (!/^SELECT|RETURNING/.test(text)) {
    statement.run(bound)
    return []
  }
  const rows = statement.all(bound) as Record<string, unknown>[]
  for (const row of rows)
    for (const name in row) if (row[name] instanceof ArrayBuffer) row[name] = new Uint8Array(row[name])
  return rows as Row[]
}

function transact(statements: Statement[]): Row[][] {
  const { database } = open()
  const writes = statements.some(([text]) => !text.startsWith('SELECT'))
  try {
    if (writes) enforceInPlace()
    database.exec(writes ? 'BEGIN IMMEDIATE' : 'BEGIN')
    const rows = statements.map(runOne)
    database.exec('COMMIT')
    if (writes) enforceInPlace()
    return rows
  } catch (error) {
    prepared.clear()
    if (database.inTransaction) database.exec('ROLLBACK')
    throw error
  }
}

function close(): void {
  closed = true
  opened?.database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  opened?.database.close()
}

/** In a thread of its own, so that waiting for the disk never holds up relaying. */
export default function answer(request: SqliteRequest): SqliteAnswer {
  // The driver ends the whole process if it is used once it is closed.
  if (closed) return { failure: 'The store is closed.' }
  try {
    if (request === 'close') close()
    if (request === 'check') enforceInPlace()
    return { rows: Array.isArray(request) ? transact(request) : [] }
  } catch (error) {
    return error instanceof UserError ? { refusal: error.detail } : { failure: (error as Error).message }
  }
}
