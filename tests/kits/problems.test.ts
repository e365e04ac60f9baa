import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkLevel } from '../../shared/kits/check.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { limits } from '../../shared/level/limits.ts'
import { makeObject } from '../../shared/level/object.ts'
import { FLIP_X, tileCell } from '../../shared/level/tile-cell.ts'
import { makeSheet, makeTileset } from '../../shared/level/tileset.ts'
import { replicas, sync } from '../document/replica.ts'
import { template } from '../setup/levels.ts'
import { serve, tileroom } from '../setup/server.ts'

const { level: blank } = await template('topdown', { cols: 8, rows: 8 })
const found = ({ level }) => checkLevel(level).map(({ severity, code, cells }) => [severity, code, cells])

test('cells and objects whose tileset a teammate deleted are an error until that is undone', () => {
  const [ann, bob] = replicas(2, blank)
  ann.removeTileset(0)
  bob.paint('ground', [{ x: 2, y: 3, value: tileCell(0, 5, FLIP_X) }])
  bob.addObject('objects', makeObject({ shape: 'tile', tile: 1, x: 16, y: 32, width: 16, height: 16 }))
  sync(ann, bob)
  expect(found(bob)).toEqual([
    ['error', 'missing-tileset', [{ x: 2, y: 3 }]],
    ['error', 'missing-tileset', [{ x: 1, y: 1 }]],
  ])
  ann.history.undo()
  expect(found(ann)).toEqual([])
})

test('a tile that its sheet or its collection has lost is a warning, unless it is outside the map', () => {
  const [ann] = replicas(1, blank)
  const [tileset] = blank.tilesets
  const { picture } = tileset.sheet
  ann.addTileset(makeTileset({ slot: 1, tileWidth: 16, tileHeight: 16, tiles: [{ id: 2, picture }] }))
  const cells = [tileCell(0, 0), tileCell(1, 2), tileCell(0, 11), tileCell(1, 1), tileCell(0, 900)]
  ann.paintRect('ground', { x: 0, y: 0, width: 5, height: 1 }, cells)
  const narrower = { ...tileset.sheet, picture: { ...picture, width: 32 } }
  ann.updateTileset(0, { sheet: makeSheet(tileset, narrower, tileset.sheet) })
  expect(found(ann)).toEqual([['warning', 'missing-tile', [2, 3, 4].map((x) => ({ x, y: 0 }))]])
  ann.updateMap({ bounds: { x: 0, y: 0, width: 2, height: 2 } })
  expect(found(ann)).toEqual([])
})

test('groups that two people nest past the limit are an error', () => {
  const chain = (name, depth) =>
    makeLayer('group', { id: `${name}${depth}`, layers: depth > 1 ? [chain(name, depth - 1)] : [] })
  const [ann, bob] = replicas(2, { ...blank, layers: ['a', 'b', 'c'].map((name) => chain(name, 11)) })
  ann.moveLayer('b11', { parent: 'a1' })
  bob.moveLayer('c11', { parent: 'b1' })
  sync(ann, bob)
  expect(checkLevel(ann.level)).toMatchObject([{ severity: 'error', text: { en: /32 levels of nesting/ } }])
})

test('too many objects or cells are an error, and chunks that were erased do not count', () => {
  const objects = Array(limits.objects + 1).fill(makeObject())
  const crowded = { ...blank, layers: [{ ...makeLayer('object'), objects }] }
  expect(checkLevel(crowded)[0].text.en).toContain('200,000 objects')
  const keys = Array.from({ length: limits.cells / 1024 + 1 }, (_, key) => key)
  const [full, erased] = [new Uint32Array(1).fill(1), new Uint32Array(1)]
  const vast = (chunkAt) => ({
    ...blank,
    layers: [makeLayer('value')],
    cells: { keys: () => keys, chunk: (_layer, key) => chunkAt(key) },
  })
  expect(checkLevel(vast(() => full))[0].text.en).toContain('stored cells')
  expect(checkLevel(vast((key) => (key ? full : erased)))).toEqual([])
})

test.each(['tank-1', 'reversi'])('a %s board of a vast size is refused without reading it', async (id) => {
  const { level } = await template(id)
  const cells = { keys: () => [], chunk: () => expect.unreachable() }
  const problems = checkLevel({ ...level, cells, bounds: { x: 0, y: 0, width: 8192, height: 8192 } })
  expect(problems.map(({ code }) => code)).toEqual(['wrong-size'])
})

test('layers made offline past the limit are a problem, never reach the level file, and can be mended', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown', name: 'Town', cols: 4, rows: 4 })
  const save = async () => (await server.post(`${room.path}/save`, room.keys.edit, {})).json()
  const file = join(server.levels, 'Town.json')
  const [ann, bob] = [await room.join(), await room.join()]
  for (const one of [ann, bob]) {
    one.disconnect()
    const layers = Array.from({ length: 599 }, () => makeLayer('tile'))
    one.document.addLayer(makeLayer('group', { layers }))
  }
  for (const one of [ann, bob]) {
    one.connect()
    await one.saved()
  }
  await expect.poll(() => ann.layers.length).toBe(1203)
  expect(await save()).toMatchObject({
    file: { stale: true },
    problems: [{ severity: 'error', text: { en: expect.stringMatching(/1,024 layers.*1,203/) } }],
  })
  expect((await room.get('/export')).status).toBe(422)
  expect((await room.get('/thumbnail')).status).toBe(200)
  const version = await (await server.post(`${room.path}/versions`, room.keys.edit, { name: 'Full' })).json()
  expect((await room.get(`/versions/${version.id}`)).status).toBe(200)

  ann.paint('ground', [{ x: 1, y: 1, value: 7 }])
  await ann.saved()
  await save()
  expect(await tileroom(['validate', file])).toMatchObject({ code: 0 })

  ann.document.removeLayer(ann.level.layers.at(-1)!.id)
  await ann.saved()
  expect(await save()).toMatchObject({ file: { stale: false }, problems: [] })
  expect(JSON.parse(readFileSync(file, 'utf8')).layers[0].data[1][1]).toBe(7)
})
