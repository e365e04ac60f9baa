import Database from 'libsql'
import { Piscina } from 'piscina'
import type { Row, Statement } from './sql.ts'

const database = new Database(Piscina.workerData as string)
database.exec(
  'PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216',
)
const prepared = new Map<string, Database.Statement<unknown[]>>()

function runOne([text, ...values]: Statement): Row[] {
  const statement = prepared.get(text) ?? database.prepare(text)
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

/** Here, so that waiting for the disk never holds up relaying. Null closes the database. */
export default function run(statements: Statement[] | null): Row[][] {
  try {
    if (!statements) {
      database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
      database.close()
      return []
    }
    database.exec(statements.every(([text]) => text.startsWith('SELECT')) ? 'BEGIN' : 'BEGIN IMMEDIATE')
    const rows = statements.map(runOne)
    database.exec('COMMIT')
    return rows
  } catch (error) {
    prepared.clear()
    if (statements && database.inTransaction) database.exec('ROLLBACK')
    // The driver's own errors lose their message between threads.
    throw new Error((error as Error).message)
  }
}
