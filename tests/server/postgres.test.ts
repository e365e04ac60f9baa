import { execFileSync, spawn } from 'node:child_process'
import { appendFileSync, chmodSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Hono } from 'hono'
import { expect, onTestFinished, test } from 'vitest'
import { health } from '../../server/http/health.ts'
import { makeLog } from '../../server/log.ts'
import { openPostgres } from '../../server/storage/postgres.ts'
import { Store } from '../../server/storage/store.ts'
import { freePort, hasPostgres, postgres } from '../setup/postgres.ts'
import { has, serve } from '../setup/server.ts'

async function firstRow(url, text) {
  const sql = openPostgres(url)
  try {
    return (await sql.run([[text]]))[0][0]
  } finally {
    await sql.close()
  }
}

test.skipIf(!hasPostgres || !has('pgbouncer'))(
  'rooms are saved through PgBouncer, with commits that wait for the disk',
  async () => {
    const [database, port] = [await postgres(), await freePort()]
    appendFileSync(join(database.data, 'postgresql.conf'), 'synchronous_commit = off\n')
    database.restart()
    const settings = join(database.data, 'pgbouncer.ini')
    const lines = [
      '[databases]',
      `postgres = host=127.0.0.1 port=${database.port} user=tileroom`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = any',
      'pool_mode = transaction',
    ]
    writeFileSync(settings, lines.join('\n'))
    const bouncer = spawn('pgbouncer', [settings], { ...database.user, stdio: 'ignore' })
    onTestFinished(() => void bouncer.kill('SIGKILL'))
    const url = `postgres://tileroom@127.0.0.1:${port}/postgres`
    await expect.poll(() => firstRow(url, 'SHOW synchronous_commit')).toEqual({ synchronous_commit: 'on' })
    const server = await serve({ args: ['--database', url] })
    const painter = await (await server.create()).join()
    painter.paint('board', [{ x: 2, y: 2, value: 4 }])
    await painter.saved()
  },
)

test.skipIf(!hasPostgres || !has('openssl'))('sslmode means what it means to libpq', async () => {
  const { url, data, user, restart } = await postgres()
  const certify = (name) => {
    const args = `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout ${name}.key -out ${name}.crt`
    execFileSync('openssl', args.split(' '), { ...user, cwd: data, stdio: 'ignore' })
    chmodSync(join(data, `${name}.key`), 0o600)
    return `&sslrootcert=${join(data, `${name}.crt`)}`
  }
  const [trusted, untrusted] = [certify('server'), certify('other')]
  const outcome = (mode, address = url) =>
    firstRow(
      address + (mode && `?sslmode=${mode}`),
      'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()',
    ).then(
      ({ ssl }) => (ssl ? 'tls' : 'plain'),
      () => 'refused',
    )
  const outcomes = async (...modes) => (await Promise.all(modes.map((mode) => outcome(mode)))).join(' ')
  const unverified = ['', 'disable', 'allow', 'prefer', 'require']
  expect(await outcomes(...unverified, 'requir')).toBe('plain plain plain plain refused refused')

  appendFileSync(join(data, 'postgresql.conf'), 'ssl = on\n')
  restart()
  expect(await outcomes(...unverified)).toBe('tls plain plain tls tls')
  expect(await outcomes(`require${trusted}`, `require${untrusted}`)).toBe('tls refused')
  expect(await outcomes('verify-ca', `verify-ca${trusted}`, `verify-ca${untrusted}`)).toBe(
    'refused tls refused',
  )
  expect(await outcomes('verify-full', 'require&sslrootcert=system')).toBe('refused refused')
  expect(await outcome(`verify-full${trusted}`, url.replace('127.0.0.1', 'localhost'))).toBe('tls')

  writeFileSync(join(data, 'pg_hba.conf'), 'hostssl all all 127.0.0.1/32 trust\n')
  restart()
  expect(await outcomes(...unverified)).toBe('tls refused tls tls tls')
})

test.skipIf(!hasPostgres)(
  'through an outage a server stays healthy, lets people into its rooms and holds their edits',
  async () => {
    const database = await postgres()
    const server = await serve({ args: ['--database', database.url] })
    const room = await server.create()
    const painter = await room.join()
    const store = await Store.open(openPostgres(database.url))
    onTestFinished(() => store.close())
    const impatient = new Hono().get('/', health({ store, log: makeLog('silent') }, 1000))

    database.stop()
    painter.paint('board', [{ x: 2, y: 2, value: 4 }])
    await expect.poll(() => painter.connection.status.failing).toBe(true)
    await expect.poll(async () => (await impatient.request('/')).status).toBe(503)
    await expect
      .poll(async () => (await fetch(`${server.origin}/healthz`)).json())
      .toEqual({ ok: true, store: 'failing' })
    expect((await room.join('view')).cell('board', 2, 2)).toBe(4)
    database.start()
    await painter.saved()
    await expect.poll(async () => (await impatient.request('/')).status).toBe(200)
  },
)
