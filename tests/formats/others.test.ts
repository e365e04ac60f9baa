import { readdirSync, readFileSync } from 'node:fs'
import { crc32, deflateSync } from 'node:zlib'
import fc from 'fast-check'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { readLevelFile } from '../../server/files/read.ts'
import { jsonSchema } from '../../shared/formats/level/schema.ts'
import { CellGrid, cellAt, eachPainted } from '../../shared/level/cells.ts'
import { allObjects } from '../../shared/level/extent.ts'
import { allLayers, makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { makeObject } from '../../shared/level/object.ts'
import { typedProperties } from '../../shared/level/properties.ts'
import { FLIP_X, tileCell } from '../../shared/level/tile-cell.ts'
import { UserError } from '../../shared/messages/message.ts'
import { corpus, corpusPath } from '../setup/corpus.ts'
import { plain, read, template, write } from '../setup/levels.ts'

const hex = (text) => Buffer.from(text.replace(/\s/g, ''), 'hex')
const STRATEGY = hex(
  '0007 00000002 00000001  0102030405060708090a0b ffffffff 0c  ff00000000000000000001 00010203 00',
)

test('any level survives level JSON', async () => {
  const near = fc.integer({ min: -70, max: 70 })
  const size = fc.integer({ min: 1, max: 70 })
  const bounds = fc.option(fc.record({ x: near, y: near, width: size, height: size }))
  const text = fc.string({ unit: 'binary' })
  await fc.assert(
    fc.asyncProperty(
      bounds,
      text,
      fc.array(fc.tuple(near, near, fc.integer())),
      fc.dictionary(text, fc.jsonValue({ maxDepth: 2 })),
      async (rect, name, painted, values) => {
        const cells = new CellGrid()
        for (const [x, y, value] of painted) cells.set(x % 2 ? 'tiles' : 'values', x, y, value)
        const properties = typedProperties(values)
        const inner = [
          makeLayer('value', { id: 'values', name }),
          makeLayer('object', { objects: [makeObject({ name, properties })] }),
        ]
        const level = makeLevel({
          name,
          bounds: rect,
          properties,
          cells,
          layers: [makeLayer('tile', { id: 'tiles' }), makeLayer('group', { layers: inner })],
        })
        expect(
          plain((await read((await write({ level, pictures: new Map() }, 'level')).files)).level),
        ).toEqual(plain(level))
      },
    ),
  )
  for (const id of ['tank-4', 'reversi', 'topdown', 'strategy', 'infinite']) {
    const bundle = await template(id)
    expect(plain((await read((await write(bundle, 'level')).files)).level)).toEqual(plain(bundle.level))
  }
})

test('the published JSON Schema is current', () =>
  expect(`${JSON.stringify(jsonSchema(), null, 1)}\n`).toMatchFileSnapshot('../../docs/level.schema.json'))

test('a tank file is tab-indented with a row to a line, and reads as Godot writes it', async () => {
  const { main } = await write(await template('tank-1'), 'level')
  expect(main.toString().split('\n').slice(0, 8)).toEqual([
    '{',
    '\t"name": "新手村",',
    '\t"version": "1.0",',
    '\t"stage": 1,',
    '\t"cols": 13,',
    '\t"rows": 13,',
    '\t"map": [',
    `\t\t[${Array(13).fill(0).join(', ')}],`,
  ])
  const godot = `\ufeff{"map":${JSON.stringify(JSON.parse(main.toString()).map).replace(/\d/g, '$&.0')},\r\n"name":"新手村","stage":1.0}`
  expect((await write(await read({ 'A.JSON': godot }), 'level')).main).toEqual(main)
  await expect(read({ 'a.json': '{"map":[[0,1],[0]]}' })).rejects.toThrow(
    'a.json, map[1]: This row has 1 cells',
  )
})

test('a strategy map has its fields where the layout says, and survives both kinds of sheet', async () => {
  const bundle = await read({ 'a.bin': STRATEGY })
  const at = (layer, x) => cellAt(bundle.level.cells, layer, x, 0) | 0
  expect([
    at('backIdx', 0),
    at('landPass', 0),
    at('regionId', 0),
    at('climateId', 0),
    at('blockType', 1),
    at('regionId', 1),
  ]).toEqual([3, 11, -1, 12, 255, 0x10203])
  for (const format of ['strategy-bin', 'csv', 'xlsx'])
    expect((await write(await read((await write(bundle, format)).files), 'strategy-bin')).main).toEqual(
      STRATEGY,
    )
  await expect(read({ 'a.bin': STRATEGY.subarray(0, 40) })).rejects.toThrow(
    '2×1 cells has 42 bytes, and this has 40',
  )
  const scenario = makeLayer('object', {
    name: 'Siege',
    objects: [makeObject({ name: 'Fort', x: 40, y: 28 })],
  })
  const { files } = await write(
    { ...bundle, level: { ...bundle.level, layers: [...bundle.level.layers, scenario] } },
    'strategy-bin',
  )
  expect(JSON.parse(files['map.Siege.json'].toString())).toMatchObject({
    mapId: 1,
    objects: [{ name: 'Fort', x: 1, y: 0 }],
  })
})

test('a sheet as people save it reads like a clean one, and a wrong value is refused with its cell', async () => {
  const clean = plain((await read({ 'a.csv': 'x,y,blockType,regionId\n0,0,1,-1\n1,0,2,5\n' })).level)
  expect(
    plain(
      (
        await read({
          'a.CSV':
            '\ufeffMy map, v2\r\nMap Width;2\r\n\r\n Block Type ;REGION_ID\r\n"1";-1\r\n;\r\n2,0; 5\r\n',
        })
      ).level,
    ),
  ).toEqual(clean)
  await expect(read({ 'a.csv': 'blockType\n1\n2' })).rejects.toThrow('How many cells wide')
  await expect(read({ 'a.csv': 'x,y,blockType\n0,0,256' })).rejects.toThrow('a.csv, C2: blockType is 256')
  expect((await write(await read({ 'a.csv': 'Title\n1;-2\n\n3;4' }), 'csv')).main.toString()).toBe(
    '1,-2\n3,4\n',
  )
})

test('an object list reads with either count, and is written with its byte length and CRC', async () => {
  const body = (count) =>
    hex(
      `00000003 00000002 00000001 00000007 ${Buffer.from('a/b.ani').toString('hex')} ${count} 00000002 00000001 00000000  00000002 00000001 00000000`,
    )
  const withCrc = (bytes, crc) => Buffer.concat([hex(crc.toString(16).padStart(8, '0')), bytes])
  const expected = withCrc(body('00000018'), crc32(body('00000018')))
  for (const count of ['00000002', '00000018']) {
    const bundle = await read({ 'a.bin': withCrc(body(count), 0) })
    expect([bundle.level.layers.length, (await write(bundle, 'object-bin')).main]).toEqual([2, expected])
  }
  await expect(read({ 'a.bin': withCrc(body('00000018'), 1) })).rejects.toThrow('CRC')
})

test('a Godot scene packs 12 bytes a cell, and refuses a cell that would wrap', async () => {
  const bundle = await template('infinite')
  const cells = new CellGrid()
  cells.set('ground', -1, 258, tileCell(0, 14, FLIP_X))
  const scene = () => write({ ...bundle, level: { ...bundle.level, cells } }, 'godot')
  const text = (await scene()).main.toString()
  expect(text).toContain('tile_map_data = PackedByteArray(0, 0, 255, 255, 2, 1, 0, 0, 2, 0, 1, 0, 0, 16)')
  expect(text).toMatch(
    /^\[gd_scene load_steps=\d+ format=3\]\n\n\[ext_resource type="Texture2D" path="topdown.png" id="1"\].*\n2:1\/0 = 0\n.*sources\/0 = SubResource/s,
  )
  cells.set('ground', 40_000, 0, 1)
  await expect(scene()).rejects.toThrow('(40000, 0)')
})

test('a picture that is too large is refused with a scale that fits, and bombs are refused', async () => {
  await expect(write(await template('topdown', { cols: 4096 }), 'png')).rejects.toThrow(
    'The largest scale that fits is 0.25.',
  )
  const lying = Buffer.from(zipSync({ 'a.json': new Uint8Array(5_000_000) }))
  const honest = zipSync(
    Object.fromEntries(Array.from({ length: 50_000 }, (_, i) => [`${i}`, new Uint8Array()])),
    { level: 0 },
  )
  const declare = (size) => (
    lying.writeUint32LE(size, lying.lastIndexOf('PK\x01\x02') + 24),
    read({ 'a.zip': lying })
  )
  await expect(declare(10)).rejects.toThrow('not the size that it declares')
  await expect(declare(2 ** 30)).rejects.toThrow(/The limit is|invalid zip data/)
  const many = new Map(Array.from({ length: 3 }, (_, i) => [`${i}.zip`, honest]))
  await expect(read(Object.fromEntries(many))).rejects.toThrow('bytes in one import, once unpacked')
  const data = deflateSync(new Uint8Array(50_000_000)).toString('base64')
  await expect(
    read({
      'a.tmx': `<map width="2" height="2" tilewidth="1" tileheight="1"><layer><data encoding="base64" compression="zlib">${data}</data></layer></map>`,
    }),
  ).rejects.toThrow('does not hold 4 cells')
})

test.each(['level', 'tmx', 'tmj', 'csv', 'xlsx', 'strategy-bin', 'object-bin', ...(corpus ? ['ldtk'] : [])])(
  'truncated or altered %s is read or refused, and never crashes',
  async (format) => {
    const bundle = await template(/strategy|csv|xlsx/.test(format) ? 'strategy' : 'topdown', {
      cols: 4,
      rows: 4,
    })
    const files =
      format === 'ldtk'
        ? { 'a.ldtk': readFileSync(corpusPath(SAMPLES, 'AutoLayers_1_basic.ldtk')) }
        : (await write(bundle, format)).files
    const [name] = Object.keys(files)
    const byte = fc.oneof(fc.nat(255), fc.integer({ min: 45, max: 57 }))
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(), byte), { maxLength: 3 }),
        fc.option(fc.nat(), { freq: 2 }),
        async (changes, cut) => {
          const bytes = Buffer.from(files[name])
          for (const [at, value] of changes) bytes[at % bytes.length] = value
          const outcome = await read(
            { ...files, [name]: bytes.subarray(0, cut === null ? undefined : cut % bytes.length) },
            { map: name },
          ).catch((error) => error)
          expect(outcome instanceof UserError || outcome.level !== undefined, outcome.stack).toBe(true)
        },
      ),
      { numRuns: 150 },
    )
  },
)

const SAMPLES = 'ldtk/deepnight+ldtk/app/extraFiles/samples'

test.skipIf(!corpus)(
  'every level of the LDtk samples arrives with all its tiles, values, entities and fields',
  async () => {
    for (const name of readdirSync(corpusPath(SAMPLES)).filter((file) => file.endsWith('.ldtk'))) {
      const json = (file) => JSON.parse(readFileSync(corpusPath(SAMPLES, file), 'utf8'))
      for (const listed of json(name).levels) {
        const layers = (listed.externalRelPath ? json(listed.externalRelPath) : listed).layerInstances
        const { level } = await readLevelFile(corpusPath(SAMPLES, name), {
          options: { level: listed.identifier },
        })
        const count = (type) =>
          allLayers(level).reduce(
            (sum, layer) => (
              layer.type === type && eachPainted({ ...level, bounds: null }, layer.id, () => sum++),
              sum
            ),
            0,
          )
        const entities = layers.toReversed().flatMap((layer) => layer.entityInstances)
        expect(count('tile'), name).toBe(
          layers.flatMap((layer) => [...layer.autoLayerTiles, ...layer.gridTiles]).length,
        )
        expect(count('value'), name).toBe(
          layers.reduce(
            (sum, layer) =>
              sum + layer.intGridCsv.filter(Boolean).length * (layer.__gridSize / level.tileWidth) ** 2,
            0,
          ),
        )
        expect(
          allObjects(level).map(({ id, properties }) => [
            id,
            properties.filter((one) => one.name !== 'tags').length,
          ]),
        ).toEqual(entities.map(({ iid, fieldInstances }) => [iid, fieldInstances.length]))
      }
    }
  },
)

test.skipIf(!corpus)("other tank games' levels are refused with what they lack", async () => {
  const files = readdirSync(corpusPath('tank'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    /\.(json|map)$|levels.0$/.test(path),
  )
  expect(files.length).toBeGreaterThan(10)
  for (const file of files)
    await expect(readLevelFile(corpusPath('tank', file))).rejects.toThrow('a "map" of rows')
})
