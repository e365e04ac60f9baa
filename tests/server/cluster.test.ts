import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { freePort, hasPostgres, postgres } from '../setup/postgres.ts'
import { clientOf, has, serve, tileroom } from '../setup/server.ts'

test.skipIf(!hasPostgres || !has('haproxy'))(
  '20 rooms lose nothing while a server is killed, one is paused, and the database restarts',
  { timeout: 240_000 },
  async () => {
    const database = await postgres()
    const [one, two] = await Promise.all([0, 1].map(() => serve({ args: ['--database', database.url] })))
    const bind = `127.0.0.1:${await freePort()}`
    const env = {
      ...process.env,
      TILEROOM_BIND: bind,
      TILEROOM_ONE: new URL(one.origin).host,
      TILEROOM_TWO: new URL(two.origin).host,
    }
    const proxy = spawn('haproxy', ['-f', 'docs/hosting/haproxy.cfg'], { env })
    let log = ''
    proxy.stdout.on('data', (text) => (log += text))
    onTestFinished(() => void proxy.kill())
    const front = clientOf(`http://${bind}`)
    await expect
      .poll(() =>
        front.api('/server').then(
          ({ status }) => status,
          () => 0,
        ),
      )
      .toBe(200)

    const rooms = await Promise.all(Array.from({ length: 20 }, () => front.create({ template: 'infinite' })))
    const painters = await Promise.all(
      rooms.flatMap((room) =>
        [100, 101].map(async (y) => ({ room, y, bot: await room.join(), painted: 0, saved: 0 })),
      ),
    )
    const timer = setInterval(() => {
      for (const painter of painters) {
        painter.bot.paint('ground', [{ x: painter.painted++, y: painter.y, value: 7 }])
        const { painted } = painter
        painter.bot.saved().then(
          () => (painter.saved = Math.max(painter.saved, painted)),
          () => {},
        )
      }
    }, 400)
    onTestFinished(() => clearInterval(timer))
    async function resumes() {
      const since = painters.map(({ painted }) => painted)
      await expect
        .poll(() => painters.filter(({ saved }, i) => saved <= since[i]).length, { timeout: 10_000 })
        .toBe(0)
    }

    await resumes()
    await one.stop('SIGKILL')
    await resumes()
    // Clients can move before the proxy's checks notice, and only a server that was marked down is marked up.
    await expect.poll(() => log).toMatch(/servers\/one is DOWN/)
    const back = await one.again()
    await expect.poll(() => log).toMatch(/servers\/one is UP/)
    two.child.kill('SIGSTOP')
    await resumes()
    await expect.poll(() => log).toMatch(/servers\/two is DOWN/)
    two.child.kill('SIGCONT')
    await resumes()
    await expect.poll(() => log).toMatch(/servers\/two is UP/)
    // The outage lasts for ten strokes each, which is more checks than it takes the proxy to drop a server.
    const [logged, strokes] = [log.length, painters[0].painted]
    database.stop()
    await expect.poll(() => painters[0].painted).toBeGreaterThan(strokes + 10)
    database.start()
    await resumes()
    expect(log.slice(logged)).not.toContain('is DOWN')

    // Everyone leaves for good and both servers die, so only the database can bring the edits back.
    clearInterval(timer)
    for (const { bot, room } of painters) {
      const whole = ({ y, painted }) => bot.cell('ground', painted - 1, y) === 7
      await expect.poll(() => painters.filter((other) => other.room === room).every(whole)).toBe(true)
    }
    for (const { bot } of painters) bot.leave()
    await Promise.all([back.stop('SIGKILL'), two.stop('SIGKILL')])
    await Promise.all([back.again(), two.again()])
    for (const { room, y, saved } of painters) {
      await expect.poll(async () => (await room.get('')).status).toBe(200)
      const witness = await room.join('view')
      expect(Array.from({ length: saved }, (_, x) => witness.cell('ground', x, y))).toEqual(
        Array(saved).fill(7),
      )
    }
    expect(log).toContain('/sync/')
    expect(log).not.toContain('key=')
  },
)

test.skipIf(!hasPostgres)(
  'one command copies a SQLite store into PostgreSQL, links and history included',
  async () => {
    const [server, { url }] = [await serve(), await postgres()]
    const room = await server.create({ template: 'topdown' })
    const before = await (await room.get('/export?format=png')).arrayBuffer()
    await server.stop()
    expect((await tileroom(['copy-store', url, '--data', server.data])).out).toBe('Rooms copied: 1.\n')
    expect((await tileroom(['copy-store', url, '--data', server.data])).err).toContain(
      'already holds a store',
    )
    await server.again({ args: ['--database', url] })
    expect(await (await room.get('/export?format=png')).arrayBuffer()).toEqual(before)
    expect(await (await room.get('/versions')).json()).toMatchObject([{ reason: 'created' }])
  },
)
