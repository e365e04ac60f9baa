import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { refuse } from '../messages.ts'

/** For each `sslmode` of libpq, the modes of `pg` to try, in order. `pg` itself never tries a second way. */
const TRIES = new Map([
  ['disable', ['disable']],
  ['allow', ['disable', 'require']],
  ['prefer', ['require', 'disable']],
  ['require', ['require']],
  ['verify-ca', ['verify-ca']],
  ['verify-full', ['verify-full']],
  // Only `pg` has this one.
  ['no-verify', ['prefer']],
])

function defaultRootCertificate(): string | undefined {
  const { APPDATA } = process.env
  const path = join(APPDATA ? join(APPDATA, 'postgresql') : join(homedir(), '.postgresql'), 'root.crt')
  return existsSync(path) ? path : undefined
}

/** URLs for `pg` that, tried in order, do what libpq does with this one. */
function urlsToTry(url: string): string[] {
  const [address = '', query] = url.split(/\?(.*)/s)
  const params = new URLSearchParams(query)
  // Someone who wrote `pg`'s own switch means what it means there.
  if (params.has('ssl') && !params.has('sslmode')) return [url]
  const root = params.get('sslrootcert') ?? process.env.PGSSLROOTCERT ?? defaultRootCertificate()
  const mode = params.get('sslmode') ?? process.env.PGSSLMODE ?? 'prefer'
  const tries = TRIES.get(root === 'system' ? 'verify-full' : mode)
  if (!tries) throw refuse('bad-sslmode', { mode })
  if (root && root !== 'system') params.set('sslrootcert', root)
  else params.delete('sslrootcert')
  params.set('uselibpqcompat', 'true')
  const overSocket = /^\/|^socket:|[@/]%2f/i.test(address) || params.get('host')?.startsWith('/')
  if (overSocket) return [url]
  return tries.map((one) => {
    params.set('sslmode', one)
    return `${address}?${params.toString()}`
  })
}

function poolFor(connectionString: string): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: 3000,
    query_timeout: 60_000,
    keepAlive: true,
  })
  // A broken connection fails its next query, which is retried. Unheard, it would end the process.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
}

/** The database was reached, and what failed is TLS or the lack of it. 28000 is a refusal by pg_hba.conf. */
const isAboutTls = ({ code = '', message }: NodeJS.ErrnoException) =>
  code === '28000' || /SSL|TLS|certificate/i.test(`${code} ${message}`)

/** Connections to one database, with or without TLS as its URL asks. */
export class PostgresPools {
  private readonly pools: pg.Pool[]

  constructor(url: string) {
    this.pools = urlsToTry(url).map(poolFor)
  }

  async connect(): Promise<pg.PoolClient> {
    const [first, second] = this.pools as [pg.Pool, pg.Pool?]
    // The first way is not tried for every query, but again whenever all connections have gone.
    if (second?.totalCount) return second.connect()
    return first
      .connect()
      .catch((error: Error) => (second && isAboutTls(error) ? second.connect() : Promise.reject(error)))
  }

  async end(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.end()))
  }
}
