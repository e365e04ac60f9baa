import { readFileSync } from 'node:fs'
import { test } from 'vitest'
import { joinRoom } from '../../server/library.ts'
import { Area } from '../../shared/painting/area.ts'
import { write } from '../setup/levels.ts'
import { form, serve } from '../setup/server.ts'
import { largeLevel, milliseconds, report } from './bench.ts'

test.each([512, 2048])('HTTP and the library on a %i² map, and what they cost another room', async (side) => {
  const server = await serve()
  const { files } = await write(await largeLevel(side, 2), 'tmx')
  const metrics = `${server.origin}/metrics?key=${await server.hostKey()}`
  const timed = async (name, work) => report(`${side}² ${name}`, 'ms', await milliseconds(work))
  let room, bot
  await timed('import', async () => (room = await server.create(form(files))))
  await timed('join', async () => (bot = await room.join()))
  await timed(
    'fill and save',
    () => (bot.document.paintRuns(bot.layers[0].id, Area.ofRect(bot.level.bounds).runs(3)), bot.saved()),
  )
  await timed('undo and save', () => (bot.undo(), bot.saved()))
  await timed('export TMJ', async () => (await room.get('/export?format=tmj')).arrayBuffer())
  await timed('name a version', () => server.post(`${room.path}/versions`, room.keys.edit, { name: 'a' }))
  await timed('level file', () => server.post(`${room.path}/save`, room.keys.edit, {}))
  await timed('compare a file', async () =>
    (await server.post(`${room.path}/compare`, room.keys.edit, form(files))).arrayBuffer(),
  )
  report(
    `${side}² longest stall of the relay`,
    'ms',
    1000 * Number(/^tileroom_longest_stall_seconds (\S+)/m.exec(await (await fetch(metrics)).text())[1]),
  )
})

test('1,000 open rooms, and everyone reconnecting at once', async () => {
  const server = await serve()
  const key = await server.hostKey()
  const bots = []
  const open = async () => {
    const { id, keys } = await (await server.post('/rooms', key, { template: 'tank-1' })).json()
    bots.push(await joinRoom(`${server.origin}/r/${id}#${keys.edit}`))
  }
  process.setMaxListeners(0)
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
