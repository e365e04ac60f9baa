import pg from 'pg'
import type { Row, Sql } from './sql.ts'

/** Any number will do, so long as every server uses the same. */
const SCHEMA_LOCK = 0x7411e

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
        if (statements[0]?.[0].startsWith('CREATE'))
          await client.query(`SELECT pg_advisory_xact_lock(${SCHEMA_LOCK})`)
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
    close: () => pool.end(),
  }
}
