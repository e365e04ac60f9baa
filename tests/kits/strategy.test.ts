import { expect, test } from 'vitest'
import { centreOf } from '../../shared/geometry/geometry.ts'
import { geometryOf } from '../../shared/geometry/orientations.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { resizedBounds } from '../../shared/kits/resize.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { mapLayers } from '../../shared/level/extent.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { read, template, write } from '../setup/levels.ts'

const island = await template('strategy')
const changed = (fields, bundle = island) => ({ ...bundle, level: { ...bundle.level, ...fields } })
const on = (x, y) => centreOf(geometryOf(island.level), { x, y })
const link = (name, value) => ({ name, type: 'object', value })
const withScenario = (objects, fields = {}, bundle = island) =>
  changed(
    { layers: [...bundle.level.layers, makeLayer('object', { name: 'War', objects, ...fields })] },
    bundle,
  )

async function scenarioOf(bundle, format = 'strategy-bin') {
  const { files, notes } = await write(bundle, format)
  return { ...JSON.parse(String(files['map.War.json'])), notes }
}

test.each(['strategy-bin', 'csv', 'xlsx'])(
  '%s scenarios link objects by their integer ids',
  async (format) => {
    const escort = {
      name: 'escort',
      type: 'class',
      value: [{ name: 'all', type: 'list', value: [link('', 'fort')] }],
    }
    const objects = [
      { id: 'fort', number: 7, shape: 'point', ...on(3, 4) },
      {
        id: 'army',
        shape: 'point',
        ...on(4, 4),
        properties: [link('home', 'fort'), link('none', ''), escort],
      },
    ]
    const scenario = await scenarioOf(withScenario(objects, { properties: [link('hero', 'army')] }), format)
    expect(scenario).toEqual({
      mapId: 1,
      name: 'War',
      properties: { hero: 8 },
      objects: [
        { id: 7, name: '', class: '', x: 3, y: 4, properties: {} },
        { id: 8, name: '', class: '', x: 4, y: 4, properties: { home: 7, none: 0, escort: { all: [7] } } },
      ],
      notes: [],
    })
  },
)

test('an object outside the map is a problem, and is left out by name with the links to it', async () => {
  const bundle = withScenario([
    { id: 'lost', name: 'Fleet', shape: 'point', ...on(-1, 3) },
    { id: 'port', name: 'Port', shape: 'point', ...on(29, 19), properties: [link('fleet', 'lost')] },
  ])
  expect(checkLevel(bundle.level)).toMatchObject([{ code: 'objects-outside', cells: [{ x: -1, y: 3 }] }])
  const { objects, notes } = await scenarioOf(bundle)
  expect(objects).toMatchObject([{ id: 2, x: 29, y: 19, properties: { fleet: 0 } }])
  expect(notes).toEqual([
    expect.stringMatching(/outside.*"#1 Fleet"/),
    expect.stringMatching(/links.*"#2 Port"/),
  ])
})

test('a shape stands on the cell under its middle, a polygon keeps its cells, and the rest is noted', async () => {
  const vertices = [
    [4, 4],
    [8, 4],
    [8, 8],
    [4, 8],
  ]
  const start = on(4, 4)
  const points = vertices.map(([x, y]) => ({ x: on(x, y).x - start.x, y: on(x, y).y - start.y }))
  const { objects, notes } = await scenarioOf(
    withScenario([
      { id: 'a', name: 'Front', shape: 'polygon', ...start, points },
      { id: 'b', name: 'Zone', x: on(10, 10).x - 60, y: on(10, 10).y - 60, width: 120, height: 120 },
      {
        id: 'c',
        x: on(2, 2).x + 14,
        y: on(2, 2).y - 16,
        width: 32,
        height: 28,
        rotation: 90,
        visible: false,
      },
    ]),
  )
  expect(objects).toMatchObject([
    { x: 6, y: 6, shape: 'polygon', points: vertices.map(([x, y]) => ({ x, y })) },
    { x: 10, y: 10 },
    { x: 2, y: 2, rotation: 90, visible: false },
  ])
  expect(notes).toEqual([
    expect.stringMatching(/vertices.*"#1 Front"\.$/),
    expect.stringMatching(/middle.*"#2 Zone"\.$/),
  ])
})

test('what the fields and the map have besides their cells is noted', async () => {
  const layers = mapLayers(island.level.layers, (layer) =>
    layer.id === 'landPass' && layer.type === 'value'
      ? { ...layer, legend: layer.legend.slice(1), properties: [{ name: 'cost', type: 'int', value: 2 }] }
      : layer,
  )
  const properties = [{ name: 'mapId', type: 'int', value: 12 }]
  const { notes } = await write(changed({ layers, properties, class: 'Europe' }), 'strategy-bin')
  expect(notes).toEqual([
    'Not carried over: classes "Europe".',
    'Not carried over: legends of layers "landPass".',
    'Not carried over: properties "landPass.cost", "mapId".',
  ])
  expect((await write(await template('strategy', { language: 'zh' }), 'strategy-bin')).notes).toEqual([])
})

test('a scenario that cannot have its name as a file says where it went', async () => {
  const { files, notes } = await write(withScenario([], {}, withScenario([])), 'strategy-bin')
  expect(Object.keys(files)).toEqual(['map.bin', 'map.War.json', 'map.War-2.json'])
  expect(notes).toEqual([expect.stringContaining('map.War-2.json')])
})

test('after any resize, each cell has the same neighbours in the file as in the editor', async () => {
  const around = (level, x, y) =>
    geometryOf(level)
      .neighbours(x, y)
      .map((cell) => cellAt(level.cells, 'blockType', cell.x, cell.y))
  for (const width of [27, 28, 30, 31, 32, 33]) {
    for (const across of [0, 0.5, 1]) {
      const bounds = resizedBounds(island.level, { width, height: 22 }, { x: across, y: 0.5 })
      expect(bounds).toMatchObject({ y: -1, width, height: 22 })
      if (width >= 30) expect([bounds.x <= 0, bounds.x + width >= 30]).toEqual([true, true])
      const resized = withScenario([{ id: 'fort', shape: 'point', ...on(7, 14) }], {}, changed({ bounds }))
      const { level } = await read({ 'map.bin': (await write(resized, 'strategy-bin')).main })
      for (let x = 5; x < 25; x++) expect(around(level, x - bounds.x, 5)).toEqual(around(island.level, x, 4))
      expect((await scenarioOf(resized)).objects).toMatchObject([{ x: 7 - bounds.x, y: 15 }])
    }
  }
})

test.each([
  [{ bounds: { x: -1, y: -1, width: 32, height: 22 } }, 'other-stagger'],
  [{ staggerIndex: 'even' }, 'other-stagger'],
  [{ staggerAxis: 'y' }, 'other-grid'],
  [{ orientation: 'orthogonal' }, 'other-grid'],
])('a map with %j is a problem, and is not written with another shape', async (fields, code) => {
  const bundle = changed(fields)
  expect(checkLevel(bundle.level)).toMatchObject([{ code }])
  for (const format of ['strategy-bin', 'csv', 'xlsx'])
    await expect(write(bundle, format)).rejects.toMatchObject({ detail: { code } })
  if (code !== 'other-stagger') return
  const bounds = resizedBounds(bundle.level, { width: 33, height: 22 }, { x: 0, y: 0 })
  expect(checkLevel({ ...bundle.level, bounds })).toEqual([])
})

test('other staggered maps resize as asked, and a file that cannot say how they are shifted notes it', async () => {
  const hex = await template('hex')
  const bounds = resizedBounds(hex.level, { width: 20, height: 16 }, { x: 0.5, y: 0.5 })
  expect(bounds).toMatchObject({ x: -1, y: -1 })
  const resized = changed({ bounds }, hex)
  expect((await read((await write(resized, 'tmx')).files)).level.staggerIndex).not.toBe(
    hex.level.staggerIndex,
  )
  for (const format of ['csv', 'xlsx', 'object-bin']) {
    expect((await write(resized, format)).notes.join(), format).toContain('the shifted ones')
    expect((await write(hex, format)).notes.join(), format).not.toContain('the shifted ones')
  }
})

test('a Godot scene links objects by their integer ids too', async () => {
  const objects = [
    { id: 'door', number: 4 },
    { id: 'key', properties: [link('opens', 'door')] },
  ]
  const { main } = await write(withScenario(objects, {}, await template('topdown', { cols: 2 })), 'godot')
  expect(String(main)).toContain('metadata/id = 5\nmetadata/properties = {"opens":4}')
})
