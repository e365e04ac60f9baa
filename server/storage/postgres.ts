import pg from 'pg'
import type { Row, Sql } from './sql.ts'

export function openPostgres(url: string): Sql {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 3000,
    query_timeout: 60_000,
    keepAlive: true,
    // A server that is paused in the middle of a write must not keep its rooms' rows locked.
    idle_in_transaction_session_timeout: 3000,
    options: '-c synchronous_commit=on',
  })
  // A broken connection fails its next query, which is retried. Unheard, it would end the process.
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  return {
    shared: true,
    async run(statements) {
      const client = await pool.connect()
      try {
        await client.query('BEGIN')
        const results: Row[][] = []
        for (const [text, ...values] of statements) {
          let count = 0
          results.push(
            (
              await client.query<Row>(
                text.replaceAll('?', () => `$${++count}`),
                values,
              )
            ).rows,
          )
        }
        await client.query('COMMIT')
        client.release()
        return results
      } catch (error) {
        client.release(true)
        throw error
      }
    },
    async hasTable(name) {
      const [[row] = []] = await this.run([['SELECT CAST(to_regclass(?) AS TEXT) AS name', name]])
      return !!row?.name
    },
    close: () => pool.end(),
  }
}
