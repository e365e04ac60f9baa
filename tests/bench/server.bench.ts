import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { test, expect } from 'vitest'
import { joinRoom } from '../../server/library.ts'
import { compareFile } from '../../shared/connection/push.ts'
import { allObjects } from '../../shared/level/extent.ts'
import { Area } from '../../shared/painting/area.ts'
import { write } from '../setup/levels.ts'
import { form, serve, folder, tileroom } from '../setup/server.ts'
import { largeLevel, milliseconds, report, crowdedLevel } from './bench.ts'

const inputs = {
  '512²': () => largeLevel(512, 2),
  '2048²': () => largeLevel(2048, 2),
  '5,000 objects': () => crowdedLevel(5000),
  '50,000 objects': () => crowdedLevel(50_000),
}

test.each(Object.keys(inputs))(
  'HTTP and the library on %s, and what they cost other rooms',
  async (input) => {
    let server = await serve()
    const { files } = await write(await inputs[input](), 'tmx')
    const metrics = `${server.origin}/metrics?key=${await server.hostKey()}`
    const stall = async () =>
      1000 * Number(/^tileroom_longest_stall_seconds (\S+)/m.exec(await (await fetch(metrics)).text())[1])
    async function timed(name, work) {
      await sleep(50)
      await stall()
      report(`${input} ${name}`, 'ms', await milliseconds(work))
      await sleep(50)
      report('    longest stall of the relay', 'ms', await stall())
    }
    const body = async (pending) => {
      const response = await pending
      if (!response.ok) throw new Error(await response.text())
      return Buffer.from(await response.arrayBuffer())
    }
    const post = (path, sent) => body(server.post(room.path + path, room.keys.edit, sent))
    let room, bot, version
    await timed('import', async () => (room = await server.create(form(files))))
    await timed('join', async () => (bot = await room.join()))
    await timed('change everything and save', () => {
      const { document, level } = bot
      document.history.step(() => {
        document.paintRuns(bot.layers[0].id, Area.ofRect(level.bounds).runs(3))
        for (const { id, x } of allObjects(level)) document.updateObject(id, { x: x + 16 })
      })
      return bot.saved()
    })
    await timed('undo and save', () => (bot.undo(), bot.saved()))
    await timed('export TMJ', () => body(room.get('/export?format=tmj')))
    await timed('thumbnail', () => body(room.get('/thumbnail')))
    await timed(
      'name a version',
      async () => (version = JSON.parse(await post('/versions', { name: 'a' })).id),
    )
    await timed('open a version', () => body(room.get(`/versions/${version}`)))
    await timed('level file', () => post('/save', {}))
    await timed('copy', () => server.create({ copyOf: { id: room.id, key: room.keys.view } }))
    await timed('compare a file', () => compareFile(bot.connection, form(files)))
    const cwd = folder()
    const command = async (...args) =>
      expect(await tileroom(args, { cwd, env: { ...process.env, XDG_DATA_HOME: cwd } })).toMatchObject({
        code: 0,
      })
    await timed('pull', () => command('pull', room.link(), 'map.tmx'))
    await timed('push', () => command('push', 'map.tmx', room.link()))
    await timed('run the maze script', () => command('run', resolve('levels/scripts/maze.js'), room.link()))
    bot.leave()
    await server.stop()
    server = await server.again()
    await stall()
    await timed('load from the store and join', () => room.join())
  },
)

test('1,000 open rooms, and everyone reconnecting at once', async () => {
  const server = await serve()
  const key = await server.hostKey()
  const bots = []
  const open = async () => {
    const { id, keys } = await (await server.post('/rooms', key, { template: 'tank-1' })).json()
    bots.push(await joinRoom(`${server.origin}/r/${id}#${keys.edit}`))
  }
  report(
    'Create and join 1,000 rooms',
    'ms',
    await milliseconds(async () => {
      while (bots.length < 1000) await Promise.all(Array.from({ length: 20 }, open))
    }),
  )
  report(
    'Server memory with them open',
    'MB',
    Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1]) / 1000,
  )
  await server.stop('SIGKILL')
  for (const bot of bots) bot.paint('board', [{ x: 2, y: 2, value: 4 }])
  await server.again()
  report(
    'All 1,000 saved again after a restart',
    'ms',
    await milliseconds(() => Promise.all(bots.map((bot) => bot.saved()))),
  )
  for (const bot of bots) bot.leave()
})
