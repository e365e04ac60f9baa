import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Database from 'libsql'
import { expect, onTestFinished, test } from 'vitest'
import * as Y from 'yjs'
import { joinRoom } from '../../server/library.ts'
import { startServer } from '../../server/server.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { seeded } from '../../shared/painting/random.ts'
import { clientOf, folder, has, serve, tileroom } from '../setup/server.ts'
import { rawSocket, sync } from '../setup/socket.ts'
import { upkeep } from '../document/replica.ts'

const ROUNDS = Number(process.env.TILEROOM_CRASH_ROUNDS ?? 4)

test(
  'no acknowledged edit is lost, and no level file is torn, when the server is killed at random',
  { timeout: 60_000 + ROUNDS * 10_000 },
  async () => {
    const random = seeded(3)
    let server = await serve()
    const room = await server.create({ template: 'topdown', name: 'Town', cols: 700, rows: 700 })
    await server.post(`${room.path}/save`, room.keys.edit, {})
    const acknowledged: { x; y; value }[] = []
    let next = 0
    for (let round = 0; round < ROUNDS; round++) {
      const bots = await Promise.all([0, 1, 2].map(() => joinRoom(room.link())))
      const painting = bots.map(async (bot) => {
        for (;;) {
          const cells = Array.from({ length: 12 }, () => ({
            x: next % 700,
            y: Math.floor(next / 700) % 700,
            value: 100 + Math.floor(next++ / 490_000),
          }))
          for (const cell of cells) bot.paint('ground', [cell])
          await bot.saved()
          acknowledged.push(...cells)
        }
      })
      await sleep(100 + random() * 1200)
      await server.stop('SIGKILL')
      // They leave for good, so only the store can bring their edits back.
      for (const bot of bots) bot.leave()
      await Promise.allSettled(painting)
      expect(server.levelFile('Town.json').layers).toHaveLength(3)
      server = await server.again()
      const witness = await joinRoom(room.link('view'))
      expect(acknowledged.filter(({ x, y, value }) => witness.cell('ground', x, y) < value)).toEqual([])
      witness.leave()
    }
    expect(acknowledged.length).toBeGreaterThan(ROUNDS * 12)
    if (ROUNDS > 4) console.log(`${ROUNDS} kills, ${acknowledged.length} acknowledged edits`)
  },
)

test.skipIf(!has('prlimit'))(
  'a full disk is shown to everyone, and everything is saved once it is freed',
  async () => {
    const server = await serve()
    const room = await server.create()
    const [painter, viewer] = [await room.join(), await room.join('view')]
    const limit = (bytes) =>
      execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${bytes}:unlimited`])
    limit(1)
    painter.paint('board', [{ x: 2, y: 2, value: 4 }])
    await expect.poll(() => viewer.connection.status.failing).toBe(true)
    expect(painter.connection.unsaved).toBe(true)
    limit('unlimited')
    await painter.saved()
    await expect.poll(() => viewer.connection.status.failing).toBe(false)
    await expect.poll(() => server.levelFile('新手村.json')?.map[2][2]).toBe(4)
  },
)

test('SIGTERM saves what was never asked about, and writes the level file', async () => {
  const server = await serve()
  const room = await server.create()
  const [painter, viewer] = [await room.join(), await room.join('view')]
  await new Promise((seen) => (viewer.onChange(seen), painter.paint('board', [{ x: 2, y: 2, value: 4 }])))
  for (const one of [painter, viewer]) one.leave()
  expect(await server.stop()).toBe(0)
  expect(server.levelFile('新手村.json').map[2][2]).toBe(4)
  await server.again()
  expect((await room.join()).cell('board', 2, 2)).toBe(4)
})

test('a restored backup catches up from clients that hold newer, folded edits', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown' })
  const [holder, backup] = [await room.join(), folder()]
  holder.paint('ground', [{ x: 1, y: 1, value: 50 }])
  await holder.saved()
  expect((await tileroom(['backup', join(backup, 'data'), '--data', server.data])).code).toBe(0)
  holder.paint('ground', [{ x: 2, y: 1, value: 51 }])
  await expect.poll(() => upkeep(holder.document).unfoldedPatches).toBe(0)
  holder.disconnect()
  await server.stop()

  await server.again({ root: backup })
  const newcomer = await room.join()
  newcomer.paint('ground', [{ x: 3, y: 1, value: 52 }])
  await expect.poll(() => upkeep(newcomer.document).unfoldedPatches).toBe(0)
  holder.connect()
  for (const one of [holder, newcomer])
    await expect.poll(() => [1, 2, 3].map((x) => one.cell('ground', x, 1))).toEqual([50, 51, 52])
  expect((await room.get(`/pictures/${holder.level.tilesets[0].sheet.picture.hash}`)).status).toBe(200)
})

test('an update that overtakes its Step 2 is not called saved before that arrives', async () => {
  const server = await serve()
  const room = await server.create()
  const bot = await room.join()
  bot.disconnect()
  bot.paint('board', [{ x: 2, y: 2, value: 4 }])
  const { socket, received, settled } = await rawSocket(server, room)
  bot.doc.once('update', (update) => socket.send(sync(2, update)))
  bot.paint('board', [{ x: 2, y: 4, value: 5 }])
  const saved = settled()
  socket.send(sync(0, Uint8Array.of(0)))
  await expect.poll(() => received.length).toBeGreaterThan(1)
  expect(received.some((message) => message[0] === 100)).toBe(false)
  socket.send(sync(1, Y.encodeStateAsUpdate(bot.doc)))
  expect(await saved).toBe('saved')
  const witness = await room.join()
  expect([witness.cell('board', 2, 2), witness.cell('board', 2, 4)]).toEqual([4, 5])
})

test('a second server on one data folder, a taken port and a newer store are each refused in one line', async () => {
  const server = await serve()
  await expect(server.again({ port: 0 })).rejects.toThrow(
    /^Another Tileroom server is using the data folder .*\n$/,
  )
  await expect(server.again({ root: folder() })).rejects.toThrow(/^Port \d+ is taken.*\n$/)
  await server.stop()
  const file = join(server.data, 'tileroom.db')
  const database = new Database(file)
  database.exec("UPDATE settings SET value = '999' WHERE name = 'format'; PRAGMA wal_checkpoint(TRUNCATE)")
  database.close()
  const before = readFileSync(file)
  await expect(server.again()).rejects.toThrow('A newer Tileroom wrote this store')
  expect(readFileSync(file).equals(before)).toBe(true)
})

/** A server in this process, on a real store whose every call first passes `gate`. */
async function gated(gate) {
  const root = folder()
  const sql = openSqlite(root, { serving: true })
  const run = async (statements) => (await gate(statements.map(([text]) => text).join()), sql.run(statements))
  const server = await startServer(
    { port: 0, host: '127.0.0.1', data: root, levels: root, logLevel: 'silent', idleSeconds: 0.05 },
    { ...sql, run },
  )
  onTestFinished(async () => expect(await server.stop()).toBe(true))
  const client = clientOf(`http://127.0.0.1:${server.port}`)
  const loaded = async () =>
    /^tileroom_rooms (\d+)/m.exec(
      await (await fetch(`${client.origin}/metrics?key=${server.hostKey}`)).text(),
    )![1]
  const room = await client.create()
  await expect.poll(loaded).toBe('0')
  return { room, loaded }
}

test('a failed load refuses the join and changes nothing, and ten joiners share one slow load', async () => {
  const state = { failing: false, loads: 0 }
  const { room } = await gated(async (text) => {
    if (!text.includes('SELECT seq')) return
    if (state.failing) throw new Error('unreadable')
    state.loads++
    await sleep(200)
  })
  state.failing = true
  await expect(room.join()).rejects.toThrow('cannot be reached')
  Object.assign(state, { failing: false, loads: 0 })
  const joiners = await Promise.all(Array.from({ length: 10 }, () => room.join()))
  expect(joiners.map((one) => one.cell('board', 6, 12))).toEqual(Array(10).fill(9))
  expect(state.loads).toBe(1)
})

test('leaving and rejoining during a stalled save loses nothing', async () => {
  let [stall, release, stalled] = [Promise.resolve(), () => {}, false]
  const { room, loaded } = await gated(
    (text) => text.includes('INSERT INTO updates SELECT') && ((stalled = true), stall),
  )
  stall = new Promise((done) => (release = done))
  const first = await room.join()
  first.paint('board', [{ x: 2, y: 2, value: 4 }])
  await expect.poll(() => stalled).toBe(true)
  first.leave()
  const second = await room.join()
  second.paint('board', [{ x: 2, y: 4, value: 5 }])
  release()
  await second.saved()
  second.leave()
  await expect.poll(loaded).toBe('0')
  const third = await room.join()
  expect([third.cell('board', 2, 2), third.cell('board', 2, 4)]).toEqual([4, 5])
})
