import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { check } from '../../shared/formats/text.ts'
import { keepPicture } from '../../shared/level/picture-file.ts'
import { CellGrid } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { blankPng, cellsAt, workbookOf } from '../setup/bombs.ts'
import { plain, read, template, write } from '../setup/levels.ts'

const repeated = (text: string, times: number) => Buffer.alloc(text.length * times, text)

test.each([
  ['columns in one sheet', () => repeated(';', 20_000)],
  ['rows in one sheet', () => repeated('\n', 6_000_000)],
  ['rows in one sheet', () => repeated('\r', 6_000_000)],
  ['cells in one CSV file', () => repeated(`${','.repeat(9999)}\n`, 8001)],
])('a CSV file is refused for its %s', async (limit, make) => {
  await expect(read({ 'a.csv': make() })).rejects.toThrow(limit)
})

test('a CSV file names the line of a broken quote, and a long title is no trouble', async () => {
  await expect(read({ 'a.csv': '1,2\n3,4\n"5"x,6\n' })).rejects.toThrow('line 3')
  const { level } = await read({ 'a.csv': `${'title\n'.repeat(150_000)}4294967295,-1,007` })
  expect(plain(level).cells).toEqual([[0, 0, 2 ** 32 - 1, 1, 0, 2 ** 32 - 1, 2, 0, 7]])
})

test.each([
  ['rows in one sheet', cellsAt('A1', 'A134000000'), 1],
  ['rows in one sheet', '<row r="134000000"/>', 1],
  ['cells in one Excel workbook', cellsAt('A1', 'DX1048576'), 1],
  ['cells in one Excel workbook', cellsAt('A1', 'J1000000'), 3],
  ['columns in one sheet', cellsAt('ZZZZZZ1'), 1],
  [
    'B1: "#DIV/0!" is not a whole number',
    '<row r="1"><c r="A1"><v>1</v></c><c r="B1" t="e"><v>#DIV/0!</v></c><c r="C1"><v>1</v></c></row>',
    1,
  ],
  ['not the address of a cell', '<row r="1e9"/>', 1],
  ['not the address of a cell', '<row r="1"><c r="zzzzzz1"><v>1</v></c></row>', 1],
])('a workbook is refused: %s', async (cause, rows, sheets) => {
  await expect(read({ 'a.xlsx': await workbookOf(rows, sheets) })).rejects.toThrow(cause)
})

test('a far cell that is only formatted does not count against a workbook', async () => {
  const rows = `${cellsAt('A1')}<row r="9000"><c r="XFD9000" s="0"/></row>`
  expect((await read({ 'a.xlsx': await workbookOf(rows) })).level.bounds).toMatchObject({
    width: 1,
    height: 1,
  })
})

test('JSON is counted before it is parsed, and what is inside its strings is not', async () => {
  const around = (inner: Buffer) => ({ 'a.json': `{"cols":1,"map":[[0]],"more":${inner.toString()}}` })
  await expect(read(around(repeated('[],', 9_000_000)))).rejects.toThrow('lists and objects in one JSON file')
  await expect(read(around(repeated(',', 2 ** 26)))).rejects.toThrow('entries in one JSON list')
  const text = Buffer.from(`"\\"${'[{'.repeat(9_000_000)}"`)
  expect((await read(around(text))).level.bounds).toMatchObject({ width: 1 })
})

test('checking a list stops at its first fault', () => {
  let looked = 0
  const list = new Proxy(Array(1000).fill('x'), { get: (all, key) => (looked++, all[key]) })
  expect(() => check(z.array(z.number()), list, 'a.json')).toThrow('a.json, [0]')
  expect(looked).toBeLessThan(100)
})

test('LDtk tiles that each cover millions of cells are refused', async () => {
  const side = 16_384
  const tileset = {
    uid: 1,
    identifier: 'T',
    relPath: null,
    pxWid: side,
    pxHei: side,
    tileGridSize: side,
    padding: 0,
    spacing: 0,
  }
  const layer = {
    __identifier: 'L',
    __type: 'Tiles',
    __gridSize: 1,
    __cWid: 8,
    __tilesetDefUid: 1,
    layerDefUid: 2,
    gridTiles: [{ px: [0, 0], src: [0, 0], f: 0 }],
  }
  const project = {
    jsonVersion: '1.5.3',
    defs: { tilesets: [tileset], layers: [] },
    levels: [{ identifier: 'A', pxWid: 8, pxHei: 8, layerInstances: [layer] }],
  }
  await expect(read({ 'a.ldtk': JSON.stringify(project) })).rejects.toThrow('stored cells')
})

function vastLevel() {
  const cells = new CellGrid()
  const layers = Array.from({ length: 10 }, (_, i) => makeLayer('tile', { id: `layer-${i}` }))
  cells.set('layer-3', 5, 7, 9)
  cells.set('layer-3', 4, 7, 8)
  cells.set('layer-9', 8196, 8191, 2)
  return {
    level: makeLevel({ bounds: { x: 5, y: 0, width: 8192, height: 8192 }, layers, cells }),
    pictures: new Map(),
  }
}

test('level JSON of a vast, empty map is small, says so, and reads back without what is out of bounds', async () => {
  const vast = vastLevel()
  const { main, notes } = await write(vast, 'level')
  expect(main.length).toBeLessThan(20_000)
  expect(notes.join()).toContain('"chunks" in place of "data"')
  const { level } = await read({ 'map.json': main })
  expect(plain(level)).toEqual(plain(vast.level))
  expect(level.cells.chunk('layer-3', 0)!.includes(8)).toBe(false)
})

test.each(['csv', 'xlsx', 'tmx', 'tmj', 'object-bin'])(
  '%s refuses to list the cells of a vast, empty map',
  async (format) => {
    await expect(write(vastLevel(), format)).rejects.toThrow('width × height × layers')
  },
)

test('a workbook that could not be read again is not written', async () => {
  await expect(write(await template('topdown', { cols: 4096, rows: 4096 }), 'xlsx')).rejects.toThrow(
    'cells in one Excel workbook',
  )
})

test('pictures that would unpack to gigabytes are not drawn, whatever size the level gives them', async () => {
  const pictures = new Map()
  const layers = [1, 2].map((colour) => {
    const picture = keepPicture(pictures, `${colour}.png`, blankPng(16_384, colour))!
    return makeLayer('image', { picture: { ...picture, width: 1, height: 1 } })
  })
  await expect(write({ level: makeLevel({ layers }), pictures }, 'png')).rejects.toThrow(
    'pixels in the pictures',
  )
})

test('XML is counted before it is parsed', async () => {
  await expect(read({ 'a.tmx': `<map>${'<a/>'.repeat(2_500_000)}</map>` })).rejects.toThrow(
    'elements in one XML file',
  )
})

test('a strategy map that could not be read again is not written', async () => {
  const { level, pictures } = await template('strategy')
  const vast = { ...level, bounds: { x: 0, y: 0, width: 8192, height: 8192 } }
  await expect(write({ level: vast, pictures }, 'strategy-bin')).rejects.toThrow('width × height × layers')
})
