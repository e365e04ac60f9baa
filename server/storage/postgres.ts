import type pg from 'pg'
import { causeOf } from '../messages.ts'
import { PostgresPools } from './postgres-pools.ts'
import { StoreFailure, type Row, type Sql, type Statement } from './sql.ts'

/**
 * Settings go with each transaction, because PgBouncer refuses them at start-up and shares a session among clients.
 * The timeout is for a server that is paused in the middle of a write: it must not keep its rooms' rows locked.
 */
const BEGIN = 'BEGIN; SET LOCAL synchronous_commit = on; SET LOCAL idle_in_transaction_session_timeout = 3000'

async function rowsOf(client: pg.PoolClient, [text, ...values]: Statement): Promise<Row[]> {
  let count = 0
  const numbered = text.replaceAll('?', () => `$${++count}`)
  return (await client.query<Row>(numbered, values)).rows
}

export function openPostgres(url: string): Sql {
  const pools = new PostgresPools(url)

  async function transact(statements: Statement[]): Promise<Row[][]> {
    const client = await pools.connect()
    try {
      await client.query(BEGIN)
      const results: Row[][] = []
      for (const statement of statements) results.push(await rowsOf(client, statement))
      await client.query('COMMIT')
      client.release()
      return results
    } catch (error) {
      client.release(true)
      throw error
    }
  }

  const run = (statements: Statement[]) =>
    transact(statements).catch((error: unknown) => Promise.reject(new StoreFailure(causeOf(error))))

  return {
    shared: true,
    run,
    async hasTable(name) {
      const [[row] = []] = await run([['SELECT CAST(to_regclass(?) AS TEXT) AS name', name]])
      return !!row?.name
    },
    async check() {
      await run([['SELECT 1']])
    },
    close: () => pools.end(),
  }
}
