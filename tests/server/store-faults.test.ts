import { execFileSync, spawn } from 'node:child_process'
import { cpSync, existsSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { freePort } from '../setup/postgres.ts'
import { clientOf, folder, has, MAIN, serve, tileroom } from '../setup/server.ts'

const water = [{ x: 2, y: 2, value: 4 }]

test('a damaged store is refused by name, by serve and by backup, and is left as it is', async () => {
  const server = await serve()
  await server.create({ template: 'topdown' })
  await server.stop()
  const whole = readFileSync(join(server.data, 'tileroom.db'))
  const damages = {
    header: Buffer.from(whole).fill(7, 0, 100),
    half: whole.subarray(0, whole.length / 2),
    middle: Buffer.from(whole).fill(7, 3 * 4096, 5 * 4096),
    empty: Buffer.alloc(0),
    'one byte': whole.subarray(0, 1),
  }
  for (const [damage, bytes] of Object.entries(damages)) {
    const data = folder()
    const file = join(data, 'tileroom.db')
    writeFileSync(file, bytes)
    for (const command of [
      ['serve', '--port', '0', '--levels', folder()],
      ['backup', folder()],
    ]) {
      const { code, err } = await tileroom([...command, '--data', data], { timeout: 20_000 })
      expect([code, err], damage).toEqual([
        1,
        expect.stringMatching(/^The store .* is damaged .* Restore a backup.*\n$/),
      ])
      expect(err).toContain(file)
    }
    expect(readFileSync(file).equals(bytes), damage).toBe(true)
  }
})

test('backup points to pg_dump when the store is in PostgreSQL', async () => {
  const server = await serve()
  const [to, env] = [
    join(folder(), 'copy'),
    { ...process.env, TILEROOM_DATABASE: 'postgres://127.0.0.1/none' },
  ]
  const { code, err } = await tileroom(['backup', to, '--data', server.data], { env })
  expect([code, err, existsSync(to)]).toEqual([1, expect.stringContaining('pg_dump'), false])
})

function replace(data) {
  const copy = join(folder(), 'copy')
  cpSync(data, copy, { recursive: true })
  rmSync(data, { recursive: true })
  cpSync(copy, data, { recursive: true })
}

test.skipIf(process.platform === 'win32').each([
  { what: 'folder is removed', harm: (data) => rmSync(data, { recursive: true }) },
  { what: 'log is removed', harm: (data) => rmSync(join(data, 'tileroom.db-wal')) },
  { what: 'folder is replaced', harm: replace },
])("nothing is called saved once the store's $what, and its rooms are rescued", async ({ harm }) => {
  const server = await serve()
  const room = await server.create()
  const painter = await room.join()
  await server.post(`${room.path}/save`, room.keys.edit, {})
  harm(server.data)
  painter.paint('board', water)
  await expect.poll(() => painter.connection.status.failing).toBe(true)
  expect([painter.connection.unsaved, (await fetch(`${server.origin}/healthz`)).status]).toEqual([true, 503])
  expect((await (await room.get('/export')).json()).map[2][2]).toBe(4)

  const rescued = join(
    server.root,
    readdirSync(server.root).find((name) => name.includes('rescued')),
  )
  expect(server.log()).toContain(rescued)
  await server.stop('SIGKILL')
  await server.again({ args: ['--data', rescued] })
  await painter.saved()
  expect((await room.join()).cell('board', 2, 2)).toBe(4)
})

const FULL = ['prlimit', '--fsize=1:unlimited']
const free = ({ pid }) => execFileSync('prlimit', [`--pid=${pid}`, '--fsize=unlimited'])

test.skipIf(!has('prlimit')).each(['SIGTERM', 'SIGKILL'] as const)(
  'after %s a server starts on a full disk, where rooms open and export, and it saves once there is space',
  async (signal) => {
    const first = await serve()
    const room = await first.create()
    await first.post(`${room.path}/save`, room.keys.edit, {})
    await first.stop(signal)
    const full = await first.again({ under: FULL })
    const painter = await room.join()
    painter.paint('board', water)
    await expect.poll(() => painter.connection.status.failing).toBe(true)
    expect((await (await room.get('/export')).json()).map[2][2]).toBe(4)
    for (const path of ['/level', '/versions', '/thumbnail'])
      expect((await room.get(path)).status, path).toBe(200)
    const refused = await full.post('/rooms', undefined, { template: 'tank' })
    expect([refused.status, (await refused.json()).error.code]).toEqual([503, 'store-refused'])
    free(full.child)
    await painter.saved()
    painter.leave()
    await full.stop('SIGKILL')
    await first.again()
    expect((await room.join()).cell('board', 2, 2)).toBe(4)
  },
)

test.skipIf(!has('prlimit'))('a log on a full disk does not end the server', async () => {
  const [root, port] = [folder(), await freePort()]
  const log = openSync(join(root, 'log'), 'w')
  const args = [MAIN, 'serve', '--port', String(port), '--log-level', 'debug']
  const child = spawn(process.execPath, args, { cwd: root, stdio: ['ignore', log, log] })
  onTestFinished(() => void child.kill('SIGKILL'))
  const server = clientOf(`http://127.0.0.1:${port}`)
  await expect.poll(async () => (await server.api('/server')).ok).toBe(true)
  const room = await server.create()
  execFileSync('prlimit', [`--pid=${child.pid}`, FULL[1]])
  for (const path of ['', '/export', '']) expect((await room.get(path)).status).toBe(200)
})
