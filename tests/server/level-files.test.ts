import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { makeObject } from '../../shared/level/object.ts'
import { serve } from '../setup/server.ts'

const listed = (server) =>
  readdirSync(server.levels)
    .filter((name) => name.endsWith('.json'))
    .sort()

test("names give safe files that replace nobody's, and a rename moves the file", async () => {
  const server = await serve()
  writeFileSync(join(server.levels, 'mine.json'), '"theirs"')
  const rooms = []
  for (const name of ['../../a/b', 'CON', '坦克', 'Mine', 'mine', 'mine']) {
    rooms.push(await server.create({ template: 'tank', name }))
    await server.post(`${rooms.at(-1).path}/save`, rooms.at(-1).keys.edit, {})
  }
  expect(listed(server)).toEqual([
    'Mine.json',
    '_.._a_b.json',
    '_CON.json',
    'mine (2).json',
    'mine (3).json',
    'mine.json',
    '坦克.json',
  ])
  ;(await rooms[2].join()).document.updateMap({ name: '要塞' })
  await expect.poll(() => listed(server).filter((name) => /[坦要]/.test(name))).toEqual(['要塞.json'])

  writeFileSync(join(server.levels, '_CON.json'), '"edited by hand"')
  await server.post(`${rooms[1].path}/save`, rooms[1].keys.edit, {})
  expect(listed(server)).toContain('_CON (2).json')
  for (const room of rooms) await server.api(room.path, room.keys.owner, { method: 'DELETE' })
  expect(listed(server).map(server.levelFile)).toEqual(['edited by hand', 'theirs'])
})

test('an invalid map is stored, and leaves the last valid level in the folder and on the level route', async () => {
  const server = await serve()
  const room = await server.create({ template: 'tank-1', name: 'a"\r\nb' })
  const bot = await room.join()
  const first = await room.get('/level')
  const [text, tag] = [await first.text(), first.headers.get('ETag')]
  expect(first.headers.get('Access-Control-Allow-Origin')).toBe('*')
  bot.paint('board', [{ x: 0, y: 0, value: 1 }])
  await bot.saved()
  await server.stop('SIGKILL')
  await server.again()
  expect(
    (await server.api(`${room.path}/level`, room.keys.view, { headers: { 'If-None-Match': tag } })).status,
  ).toBe(304)
  expect(readFileSync(join(server.levels, 'a___b.json'), 'utf8')).toBe(text)
  const refused = await room.get('/export')
  expect([refused.status, (await refused.json()).problems[0].code]).toEqual([422, 'enemy-blocked'])
  const draft = await room.get('/export?draft=1')
  expect(draft.headers.get('Content-Disposition')).toBe('attachment; filename="a___b.json"')
  expect((await draft.json()).map[0][0]).toBe(1)
})

test('a version is kept before a clear, can be named once, and can be copied into a new room', async () => {
  const server = await serve()
  const room = await server.create()
  const bot = await room.join()
  bot.connection.awareness.setLocalState({ name: 'Bot' })
  bot.paint('board', [{ x: 2, y: 2, value: 4 }])
  bot.connection.checkpoint('clear')
  bot.paint('board', [{ x: 2, y: 2, value: 0 }])
  await bot.saved()
  const versions = await (await room.get('/versions')).json()
  expect(versions).toMatchObject([{ reason: 'clear', authors: ['Bot'] }, { reason: 'created' }])
  const change = async (method) =>
    (
      await server.api(`${room.path}/versions/${versions[0].id}`, room.keys.edit, {
        method,
        body: '{"name":"Wet"}',
      })
    ).status
  expect([await change('PATCH'), await change('PATCH'), await change('DELETE')]).toEqual([204, 404, 404])
  const copy = await server.create({ copyOf: { id: room.id, key: room.keys.view, version: versions[0].id } })
  expect((await copy.join()).cell('board', 2, 2)).toBe(4)
})

test('several maps export as one zip, with tank maps numbered in the order given', async () => {
  const server = await serve()
  const rooms = await Promise.all(['tank-3', 'hex', 'tank-1'].map((template) => server.create({ template })))
  const response = await server.post('/export', undefined, {
    rooms: rooms.map(({ id, keys }) => ({ id, key: keys.view })),
  })
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()))
  expect(Object.keys(files)).toEqual([
    'level_1.json',
    'Hexagonal map/Hexagonal map.json',
    'Hexagonal map/hex.png',
    'level_2.json',
  ])
  expect(JSON.parse(Buffer.from(files['level_2.json']).toString()).name).toBe('新手村')
})

test('objects that arrive by the thousand all have their numbers in the level file', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown', name: 'Crowd' })
  const bot = await room.join()
  bot.document.history.step(() => {
    for (let i = 0; i < 3000; i++) bot.document.addObject('objects', makeObject({ x: i }))
  })
  await bot.saved()
  await server.post(`${room.path}/save`, room.keys.edit, {})
  const numbers = server.levelFile('Crowd.json').layers[2].objects.map(({ number }) => number)
  expect(numbers).toEqual(Array.from({ length: 3002 }, (_, i) => i + 1))
})
