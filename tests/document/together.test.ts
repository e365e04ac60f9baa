import { expect, test } from 'vitest'
import { Comments } from '../../shared/document/comments.ts'
import { formatOf } from '../../shared/document/format.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { allLayers, findLayer, makeLayer } from '../../shared/level/layer.ts'
import { makeObject } from '../../shared/level/object.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { makeSheet, makeTile, makeTileset, makeWangSet, tilePosition } from '../../shared/level/tileset.ts'
import { RemovedScripts } from '../../shared/scripting/removed-scripts.ts'
import { scriptsOf, sourceOf } from '../../shared/scripting/script.ts'
import { blankLevel, get, put, reopened, replicas, send, sync } from './replica.ts'

const size = { tileWidth: 8, tileHeight: 8 }
const cut = (columns, rows) => ({
  picture: { path: 'a.png', width: columns * 8, height: rows * 8 },
  margin: 0,
  spacing: 0,
})
const terrain = (name) => ({ name, colour: '#00ff00', probability: 1, class: '', properties: [] })
const corner = (id, number) => ({ id, wang: [0, number, 0, 0, 0, 0, 0, 0] })
const int = (name, value) => ({ name, type: 'int', value })
const picture = (id, path) => makeTile({ id, picture: { path, width: 8, height: 8 } })

function team() {
  const set = makeWangSet({ id: 'set', terrains: [terrain('Grass')], tiles: [corner(0, 1)] })
  const sheet = makeTileset({
    slot: 0,
    name: 'Sheet',
    ...size,
    sheet: makeSheet(size, cut(4, 4)),
    wangSets: [set],
  })
  const collection = makeTileset({ slot: 1, ...size, tiles: [picture(0, 'first.png')] })
  const stats = { name: 'stats', type: 'class', value: [int('hp', 1), int('speed', 1)] }
  return replicas(2, blankLevel({ tilesets: [sheet, collection], properties: [stats] }))
}

const sheetOf = (document) => document.level.tilesets[0]
const setOf = (document) => sheetOf(document).wangSets[0]
const layerIds = (document) => allLayers(document.level).map(({ id }) => id)
const english = (notes) => notes.map(({ text }) => text.en)

function addTerrain(document, name, tile) {
  const set = setOf(document)
  const [terrains, tiles] = [
    [...set.terrains, terrain(name)],
    [...set.tiles, corner(tile, set.terrains.length + 1)],
  ]
  document.updateTileset(0, { wangSets: [{ ...set, terrains, tiles }] })
}

const terrainsByTile = (document) => {
  const { tiles, terrains } = setOf(document)
  return Object.fromEntries(tiles.map(({ id, wang }) => [id, terrains[wang[1] - 1].name]))
}

function lateWork(document) {
  const work = document.watchLateWork()
  const list = () => (work.check(), english(work.things.map(({ message }) => message)))
  return { work, list }
}

test('an edit to a record as it was seen long ago writes only what it changed', () => {
  const [a, b] = team()
  const seen = sheetOf(a)
  b.updateTileset(0, { tiles: [makeTile({ id: 9, class: 'wall', collision: [makeObject({ width: 8 })] })] })
  sync(a, b)
  a.edit(seen, { tiles: [makeTile({ id: 3, properties: [int('cost', 2)] })] })
  expect(sheetOf(a).tiles).toMatchObject([
    { id: 3, properties: [int('cost', 2)] },
    { id: 9, class: 'wall', collision: [{ width: 8 }] },
  ])
})

test('terrains that two people add at once each keep their own tiles', () => {
  const [a, b] = team()
  addTerrain(a, 'Sand', 1)
  addTerrain(b, 'Water', 2)
  sync(a, b)
  for (const one of [a, b]) expect(terrainsByTile(one)).toEqual({ 0: 'Grass', 1: 'Sand', 2: 'Water' })
  a.history.undo()
  expect(terrainsByTile(a)).toEqual({ 0: 'Grass', 2: 'Water' })
})

test('pictures that two people add under one id both stay', () => {
  const [a, b] = team()
  for (const [one, path] of [
    [a, 'a.png'],
    [b, 'b.png'],
  ])
    one.updateTileset(1, { tiles: [...one.level.tilesets[1].tiles, picture(1, path)] })
  sync(a, b)
  for (const one of [a, b])
    expect(one.level.tilesets[1].tiles).toEqual([
      picture(0, 'first.png'),
      picture(1, 'a.png'),
      picture(2, 'b.png'),
    ])
})

test('changes to different members of a class property, and to different vertices, all stay', () => {
  const [a, b] = team()
  const points = [0, 1, 2].map((x) => ({ x, y: 0 }))
  a.addObject('things', makeObject({ id: 'path', shape: 'polyline', points }))
  sync(a, b)
  const [stats] = a.level.properties
  a.updateMap({ properties: [{ ...stats, value: [int('hp', 50), int('speed', 1)] }] })
  b.updateMap({ properties: [{ ...stats, value: [int('hp', 1), int('speed', 9)] }] })
  a.updateObject('path', { points: points.toSpliced(1, 0, { x: 5, y: 5 }) })
  b.updateObject('path', { points: points.with(2, { x: 2, y: 7 }) })
  sync(a, b)
  expect(b.level.properties[0].value).toEqual([int('hp', 50), int('speed', 9)])
  expect(b.findObject('path').object.points).toEqual([points[0], { x: 5, y: 5 }, points[1], { x: 2, y: 7 }])
})

test('a document stays in the first format until it stores what that cannot hold', () => {
  const [a] = team()
  a.updateMap({ name: 'Town', properties: [...a.level.properties, int('gold', 1)] })
  a.addObject('things', makeObject())
  a.removeLayer('ground')
  a.history.undo()
  expect(formatOf(a.doc)).toBe(1)
  addTerrain(a, 'Sand', 1)
  expect(formatOf(a.doc)).toBe(2)
})

test.each([0, 1])("undo never beats a teammate's change that is still on its way (person %i)", (who) => {
  const people = team()
  const [a, b] = [people[who], people[1 - who]]
  for (const name of ['One', 'Two']) a.updateMap({ name })
  sync(a, b)
  b.updateMap({ name: 'Theirs' })
  a.history.undo()
  expect(a.level.name).toBe('One')
  sync(a, b)
  expect([a.level.name, b.level.name]).toEqual(['Theirs', 'Theirs'])
})

test("undoing the class of an untouched tile leaves a teammate's shape and property on it", () => {
  const [a, b] = team()
  a.updateTileset(0, { tiles: [makeTile({ id: 5, class: 'wall' })] })
  sync(a, b)
  const added = { collision: [makeObject({ width: 8 })], properties: [int('cost', 2)] }
  b.updateTileset(0, { tiles: [{ ...sheetOf(b).tiles[0], ...added }] })
  sync(a, b)
  expect(a.history.undo()).toEqual([])
  expect(sheetOf(a).tiles).toEqual([makeTile({ id: 5, ...added })])
})

const additions = {
  'The layer “Trees”': {
    add: (a) => a.addLayer(makeLayer('tile', { id: 'new', name: 'Trees' })),
    build: (b) => b.paint('new', [{ x: 1, y: 1, value: 3 }]),
    isBuilt: (one) => layerIds(one).includes('new') && cellAt(one.level.cells, 'new', 1, 1) === 3,
  },
  'The layer “Group”': {
    add: (a) => a.addLayer(makeLayer('group', { id: 'new', name: 'Group' })),
    build: (b) => b.moveLayer('ground', { parent: 'new' }),
    isBuilt: (one) => findLayer(one.level, 'new')?.layers[0].id === 'ground',
  },
  'An object': {
    add: (a) => a.addObject('things', makeObject({ id: 'new' })),
    build: (b) => b.updateObject('new', { properties: [int('gold', 5)] }),
    isBuilt: (one) => one.findObject('new')?.object.properties[0].value === 5,
  },
  'The terrain set “Roads”': {
    add: (a) => a.updateTileset(0, { wangSets: [makeWangSet({ id: 'new', name: 'Roads' }), setOf(a)] }),
    build: (b) =>
      b.updateTileset(0, {
        wangSets: sheetOf(b).wangSets.with(0, { ...setOf(b), terrains: [terrain('Lane')] }),
      }),
    isBuilt: (one) =>
      sheetOf(one).wangSets.some(({ name, terrains }) => name === 'Roads' && terrains[0].name === 'Lane'),
  },
  'The terrain “Sand”': {
    add: (a) => addTerrain(a, 'Sand', 1),
    build: (b) =>
      b.updateTileset(0, { wangSets: [{ ...setOf(b), tiles: [...setOf(b).tiles, corner(7, 2)] }] }),
    isBuilt: (one) => terrainsByTile(one)[7] === 'Sand',
  },
  'The tileset “Props”': {
    add: (a) =>
      a.addTileset(makeTileset({ slot: 2, name: 'Props', ...size, sheet: makeSheet(size, cut(2, 2)) })),
    build: (b) => put(b, 0, 0, tileCell(2, 1)),
    isBuilt: (one) => one.level.tilesets.length === 3 && get(one, 0, 0) === tileCell(2, 1),
  },
}

test.each(Object.entries(additions))(
  '%s stays through undo once a teammate has built on it',
  (title, { add, build, isBuilt }) => {
    const [a, b] = team()
    add(a)
    sync(a, b)
    build(b)
    sync(a, b)
    expect(english(a.history.undo())).toEqual([expect.stringContaining(`${title} stays`)])
    sync(a, b)
    expect([isBuilt(a), isBuilt(b), lateWork(b).list()]).toEqual([true, true, []])
  },
)

test.each(Object.entries(additions))(
  '%s can be brought back when work on it arrives after the undo',
  (title, { add, build, isBuilt }) => {
    const [a, b] = team()
    const { work, list } = lateWork(b)
    add(a)
    sync(a, b)
    expect(a.history.undo()).toEqual([])
    expect([list(), lateWork(a).list()]).toEqual([[], []])
    build(b)
    sync(a, b)
    const told = [`${title} was removed while someone was still working on it.`]
    expect([isBuilt(b), list(), lateWork(reopened(a)).list()]).toEqual([false, told, told])
    work.bringBack(work.things)
    sync(a, b)
    expect([isBuilt(a), list()]).toEqual([true, []])
  },
)

test('what is left removed is not asked about again, until more work arrives', () => {
  const [a, b] = team()
  const { work, list } = lateWork(a)
  a.removeLayer('ground')
  put(b, 0, 0, 1)
  send(b, a)
  expect(list()).toHaveLength(1)
  work.leaveRemoved(work.things)
  expect([list(), lateWork(reopened(a)).list()]).toEqual([[], []])
  put(b, 1, 0, 1)
  send(b, a)
  expect(list()).toHaveLength(1)
})

test('a deletion of work that was seen asks nobody, even when its maker undoes that work', () => {
  const [a, b] = team()
  put(b, 0, 0, 1)
  sync(a, b)
  a.removeLayer('ground')
  sync(a, b)
  b.history.undo()
  sync(a, b)
  expect([lateWork(a).list(), lateWork(b).list()]).toEqual([[], []])
})

test("undo keeps a sheet's new tiles and a new object while the map refers to them", () => {
  const [a, b] = team()
  a.updateTileset(0, { sheet: makeSheet(size, cut(6, 4), sheetOf(a).sheet) })
  a.addObject('things', makeObject({ id: 'door', name: 'Door' }))
  sync(a, b)
  put(b, 0, 0, tileCell(0, 16))
  b.updateMap({ properties: [{ name: 'exit', type: 'object', value: 'door' }] })
  sync(a, b)
  expect([a.history.undo(), a.history.undo()].flat().map(({ code }) => code)).toEqual([
    'referred-to',
    'tiles-in-use',
  ])
  expect([a.findObject('door').layer, tilePosition(sheetOf(a).sheet, 16)]).toEqual(['things', { x: 4, y: 0 }])
})

test('undo does not move an object back into a layer that a teammate has deleted', () => {
  const [a, b] = team()
  a.addLayer(makeLayer('object', { id: 'other' }))
  a.addObject('things', makeObject({ id: 'door' }))
  a.moveObjects(['door'], 'other')
  sync(a, b)
  b.removeLayer('things')
  sync(a, b)
  expect([a.history.undo()[0].code, a.findObject('door').layer]).toEqual(['nowhere-to-return', 'other'])
})

test("a duplicate's references go to its own objects, and to the others' where they point outside it", () => {
  const link = (value) => ({ name: 'to', type: 'object', value })
  const objects = [
    makeObject({ id: 'door', properties: [{ name: 'lock', type: 'class', value: [link('key')] }] }),
    makeObject({ id: 'key', properties: [link('chest')] }),
  ]
  const layers = [
    makeLayer('object', { id: 'things', objects, properties: [link('door')] }),
    makeLayer('object', { objects: [{ id: 'chest' }] }),
  ]
  const [a] = replicas(1, blankLevel({ layers }))
  const id = a.duplicateLayer('things', 'Copy')
  const {
    properties,
    objects: [door, key],
  } = findLayer(a.level, id)
  expect([properties, door.properties[0].value, key.properties]).toEqual([
    [link(door.id)],
    [link(key.id)],
    [link('chest')],
  ])
  expect(door.id).not.toBe('door')
})

test('a reply that crosses the resolving of its thread keeps the thread open', () => {
  const [a, b] = team()
  const [mine, theirs] = [a, b].map(({ doc }) => new Comments(doc))
  const author = { name: 'Bot', colour: '#000000' }
  const id = mine.write({ x: 1, y: 1 }, author, 'Is this done?')
  sync(a, b)
  mine.resolve(mine.threads[0], true)
  theirs.write(id, author, 'Not yet')
  expect(mine.threads[0].resolved).toBe(true)
  sync(a, b)
  expect([mine.threads[0].resolved, theirs.threads[0].resolved]).toEqual([false, false])
})

test('a script that is deleted while a teammate is writing it can be brought back', () => {
  const [a, b] = team()
  scriptsOf(a.doc).set('maze', { name: 'Maze', kind: 'action' })
  sync(a, b)
  const removed = new RemovedScripts(a.doc)
  removed.remove('maze')
  expect(removed.things).toEqual([])
  sourceOf(b.doc, 'maze').insert(0, 'log(1)')
  sync(a, b)
  expect(removed.things[0].message.text.en).toContain('The script “Maze” was removed while')
  removed.bringBack(removed.things)
  expect([scriptsOf(a.doc).all, removed.things]).toEqual([[{ id: 'maze', name: 'Maze', kind: 'action' }], []])
})
