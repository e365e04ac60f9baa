import { cpSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openDocument } from '../../shared/document/stored.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { form, serve } from '../setup/server.ts'
import { block, checkout, team } from './checkout.ts'

const cell = (x, y, value) => block(x, y, 1, 1, value)
const all = (cells, value) => cells.map(() => value)
const merged = (count) => ({ code: 0, out: `Changes merged: ${count}. Conflicts: 0.\n` })
const stopped = { code: 1, err: expect.stringContaining('Nothing was merged') }

test("a teammate's later pull is never taken for the base", async () => {
  const { room, paint, values } = await team(await serve())
  const ann = checkout(room)
  await ann.pull()
  await paint(cell(9, 9, 5))
  await checkout(room).pull()
  ann.paint(cell(9, 9, 7))
  expect(await ann.clone().push()).toMatchObject(stopped)
  expect((await ann.push()).out).toMatch(/row 9, column 9.*Changes merged: 0\..*stayed: 1\./s)
  expect(await values(cell(9, 9, 0))).toEqual([5])
})

test('a second clone moves and erases, and pull leaves its edit alone', async () => {
  const { room, paint, values } = await team(await serve())
  await paint(block(0, 0, 3, 3, 4))
  const ann = checkout(room)
  await ann.pull()
  const bob = ann.clone()
  bob.paint(block(0, 0, 3, 3, 0))
  expect(await bob.pull()).toMatchObject({ code: 1, err: expect.stringContaining('tileroom push') })
  bob.paint(block(10, 10, 3, 3, 4))
  expect(await bob.push()).toMatchObject(merged(18))
  expect(await values([...cell(0, 0, 0), ...cell(10, 10, 0)])).toEqual([0, 4])
  expect(await bob.pull()).toMatchObject({ code: 0 })
})

test('an older file stops the push, and each way on does what it says', async () => {
  const { room, paint, values } = await team(await serve())
  const [ann, work] = [checkout(room), block(0, 0, 20, 10, 3)]
  await ann.pull()
  const first = ann.text()
  await paint(work)
  await ann.pull()
  ann.paint(cell(0, 0, 0))
  expect(await ann.push()).toMatchObject(merged(1))
  ann.write('town.json', first)
  ann.paint(cell(30, 30, 1))
  const refusal = await ann.push()
  expect(refusal).toMatchObject(stopped)
  expect(await values(cell(30, 30, 0))).toEqual([0])
  const [, base] = /--base (\w+) .*file: 1\n/.exec(refusal.err)!
  expect(await ann.push('town.json', '--base', base)).toMatchObject(merged(1))

  const bob = ann.clone()
  bob.paint(cell(31, 31, 2))
  expect((await bob.push('town.json', '--keep-room')).out).toMatch(/Changes merged: 1\..*stayed: 1\./)
  expect(await values(work.slice(1))).toEqual(all(work.slice(1), 3))
  expect(await bob.push('town.json', '--base', 'now')).toMatchObject(merged(199))
})

test('files from a view link, the levels folder and the level route bring back nothing that was erased', async () => {
  const server = await serve()
  const { room, paint, values } = await team(server)
  const [viewer, copier, game, nine] = [checkout(room), checkout(room), checkout(room), block(0, 0, 3, 3, 4)]
  await checkout(room).pull()
  await paint(nine)
  game.write('town.json', await (await room.get('/level')).text())
  cpSync(server.levels, copier.cwd, { recursive: true })
  await viewer.run('pull', room.link('view'), 'town.json')
  await paint(block(0, 0, 3, 3, 0))
  for (const one of [viewer, copier, game]) one.paint(cell(20, 20, 1))
  expect([await copier.push(), await game.push(), await viewer.push()]).toMatchObject([
    stopped,
    stopped,
    merged(1),
  ])
  expect(await values(nine)).toEqual(all(nine, 0))
})

test('a board from the levels folder is not taken for the export that it looks like', async () => {
  const server = await serve()
  const { room, paint, values } = await team(server, { template: 'tank-1', name: 'town' })
  const [exporter, copier, [was]] = [checkout(room), checkout(room), await values(cell(3, 3, 0))]
  exporter.write('town.json', await (await room.get('/export')).text())
  await paint(cell(3, 3, was === 2 ? 1 : 2))
  copier.write('town.json', await (await room.get('/level')).text())
  await paint(cell(3, 3, was))
  expect(await copier.push()).toMatchObject(stopped)
  exporter.paint(cell(5, 5, (await values(cell(5, 5, 0)))[0] === 2 ? 1 : 2))
  expect(await exporter.push()).toMatchObject(merged(1))
})

test("one person's many pulls do not thin away another's base", async () => {
  const server = await serve()
  const { room, paint } = await team(server)
  const ann = checkout(room)
  await paint(block(0, 0, 3, 3, 4))
  await ann.pull()
  await paint(block(0, 0, 3, 3, 0))
  for (let i = 0; i < 36; i++) {
    await paint(cell(i % 32, 10 + (i >> 5), 2))
    await server.post(`${room.path}/pull`, room.keys.edit, {})
  }
  ann.paint(cell(20, 20, 1))
  expect([await ann.clone().push(), await ann.push()]).toMatchObject([stopped, merged(1)])
})

test('another map is not merged, even from the place of the right one', async () => {
  const server = await serve()
  const { room } = await team(server, { template: 'topdown' })
  const ann = checkout(room)
  await ann.pull('town.tmx')
  await ann.run('pull', (await server.create({ template: 'hex' })).link(), 'other.tmx')
  await ann.run('pull', (await team(server)).room.link(), 'blank.tmx')
  ann.write('town.tmx', ann.text('other.tmx'))
  for (const file of ['other.tmx', 'blank.tmx', 'town.tmx'])
    expect(await ann.push(file)).toMatchObject({ code: 1, err: expect.stringContaining('another map') })
})

test('sheets come back to the layers that they were written from', async () => {
  const { room, bot, values } = await team(await serve(), { template: 'topdown', name: 'town' })
  const ann = checkout(room)
  const layers = bot.layers.length
  const setFirst = (file, value) => ann.write(file, ann.text(file).replace(/^\d+/, value))
  ann.write('town.xlsx', Buffer.from(await (await room.get('/export?format=xlsx')).arrayBuffer()))
  await ann.pull('town.csv')
  expect([await ann.push('town.xlsx'), await ann.push('town.csv')]).toMatchObject([merged(0), merged(0)])
  setFirst('town.csv', 60)
  setFirst('town_Scenery.csv', 61)
  expect(await ann.push('town.csv')).toMatchObject(merged(1))
  expect((await ann.pull('town.csv')).err).toMatch(/tileroom push \S*town_Scenery.csv/)
  expect(await ann.push('town_Scenery.csv')).toMatchObject(merged(1))
  await expect.poll(() => bot.cell(bot.layers[1].id, 0, 0)).toBe(61)
  expect([await values(cell(0, 0, 0)), bot.layers.length]).toEqual([[60], layers])
  ann.write('unnamed.csv', ann.text('town_Scenery.csv'))
  expect((await ann.push('unnamed.csv')).err).toContain('--option layer=')
})

test('a pull holds nothing that was deleted, and a push of 0.1.0 is told to upgrade', async () => {
  const server = await serve()
  const { room, bot } = await team(server)
  const secret = makeLayer('tile', { name: 'The secret ending' })
  const before = bot.level
  bot.document.changeTo({ ...before, layers: [...before.layers, secret] })
  bot.document.changeTo(before)
  await bot.saved()
  const pulled = Buffer.from(await (await server.post(`${room.path}/pull`, room.keys.view, {})).arrayBuffer())
  expect([openDocument(pulled).level.layers.length, pulled.includes('secret')]).toEqual([
    before.layers.length,
    false,
  ])
  const old = await server.post(
    `${room.path}/compare?last=`,
    room.keys.edit,
    form({ 'a.json': '{"map":[[1]]}' }),
  )
  expect((await old.json()).error.text.en).toContain('Upgrade Tileroom')
})
