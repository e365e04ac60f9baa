import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cellAt } from '../../shared/level/cells.ts'
import { allLayers, findLayer, makeLayer } from '../../shared/level/layer.ts'
import { unpackLevel } from '../../shared/level/level.ts'
import { makeObject } from '../../shared/level/object.ts'
import { makeTile, makeTileset } from '../../shared/level/tileset.ts'
import { blankLevel, contents, get, put, reopened, replicas, send, sync, upkeep } from './replica.ts'

const int = (name, value) => ({ name, type: 'int', value })
const ids = (owner) => owner.layers.map(({ id }) => id)
const objects = (document) => findLayer(document.level, 'things').objects

function withChest(count) {
  const chest = makeObject({ id: 'chest', properties: [int('gold', 1), int('armour', 2)] })
  return replicas(count, blankLevel({ layers: [makeLayer('object', { id: 'things', objects: [chest] })] }))
}

test('two people who change different properties of one object both keep their change', () => {
  const [a, b] = withChest(2)
  a.updateObject('chest', { x: 9, properties: [int('gold', 50), int('armour', 2)] })
  b.updateObject('chest', { name: 'Big', properties: [int('gold', 1), int('keys', 3)] })
  sync(a, b)
  expect(objects(a)).toMatchObject([{ x: 9, name: 'Big', properties: [int('gold', 50), int('keys', 3)] }])
  expect(contents(b)).toEqual(contents(a))
  a.history.undo()
  expect(objects(a)).toMatchObject([{ x: 0, name: 'Big', properties: [int('gold', 1), int('keys', 3)] }])
})

test('two people who describe the same plain tile both keep their change', () => {
  const [a, b] = replicas(
    2,
    blankLevel({ tilesets: [makeTileset({ slot: 1, tileWidth: 8, tileHeight: 8 })] }),
  )
  a.updateTileset(1, { tiles: [makeTile({ id: 10, properties: [int('cost', 2)] })] })
  b.updateTileset(1, { tiles: [makeTile({ id: 2 }), makeTile({ id: 10, properties: [int('damage', 1)] })] })
  sync(a, b)
  expect(b.level.tilesets[0].tiles).toMatchObject([
    { id: 2 },
    { id: 10, properties: [int('cost', 2), int('damage', 1)] },
  ])
})

test('undo leaves a field that a teammate has changed since', () => {
  const [a, b] = replicas(2)
  a.updateMap({ name: 'Mine' })
  sync(a, b)
  b.updateMap({ name: 'Theirs' })
  sync(a, b)
  a.history.undo()
  expect(a.level.name).toBe('Theirs')
})

test("undoing a layer's deletion brings back what a teammate painted on it meanwhile", () => {
  const [a, b] = replicas(2)
  a.removeLayer('ground')
  put(b, 2, 2, 7)
  sync(a, b)
  expect(ids(b.level)).toEqual(['things'])
  a.history.undo()
  sync(a, b)
  expect([ids(b.level), get(a, 2, 2)]).toEqual([['ground', 'things'], 7])
})

test('a layer can go between two that were added at the same moment', () => {
  const [a, b] = replicas(2)
  a.addLayer(makeLayer('tile', { id: 'a' }))
  b.addLayer(makeLayer('tile', { id: 'b' }))
  sync(a, b)
  a.moveLayer('ground', { index: 2 })
  expect(ids(a.level)).toEqual(['things', 'a', 'ground', 'b'])
})

test('two groups that are moved into each other at once both stay in the map', () => {
  const [a, b] = replicas(2, blankLevel({ layers: ['x', 'y'].map((id) => makeLayer('group', { id })) }))
  a.moveLayer('x', { parent: 'y' })
  b.moveLayer('y', { parent: 'x' })
  expect(() => a.moveLayer('y', { parent: 'x' })).toThrow('inside itself')
  sync(a, b)
  expect([ids(a.level), ids(b.level)]).toEqual([
    ['x', 'y'],
    ['x', 'y'],
  ])
})

test('the server numbers new objects once, and never reuses a number', () => {
  const [a, b, server] = replicas(3, blankLevel({ nextNumbers: { layer: 1, object: 40 } }))
  const settle = () => {
    sync(server, a, b)
    upkeep(server).numberNewItems()
    sync(server, a, b)
  }
  a.addObject('things', makeObject({ id: 'a', number: 7 }))
  b.addObject('things', makeObject({ id: 'b' }))
  settle()
  b.removeObject('b')
  a.addObject('things', makeObject({ id: 'c' }))
  settle()
  b.history.undo()
  settle()
  expect(objects(a).map(({ id, number }) => [id, number])).toEqual([
    ['a', 40],
    ['b', 41],
    ['c', 42],
  ])
})

test('a duplicate has the cells of its original, just above it, and goes in one undo', () => {
  const [a] = replicas(1)
  put(a, 3, 3, 9)
  const copy = a.duplicateLayer('ground', 'Copy')
  expect([ids(a.level), cellAt(a.level.cells, copy, 3, 3)]).toEqual([['ground', copy, 'things'], 9])
  a.history.undo()
  expect(ids(a.level)).toEqual(['ground', 'things'])
})

test('what did not change is the same object in the next level', () => {
  const [a] = replicas(1)
  const before = a.level
  put(a, 0, 0, 1)
  expect(a.level).toBe(before)
  a.addObject('things', makeObject())
  expect(a.level.layers[0]).toBe(before.layers[0])
  expect(a.level.layers[1]).not.toBe(before.layers[1])
})

test('a step that throws leaves nothing of itself', () => {
  const [a] = replicas(1)
  const before = contents(a).layers
  const edit = () => {
    put(a, 0, 0, 1)
    a.updateLayer('ground', { name: 'Half' })
    a.updateLayer('ground', { opacity: 7 })
  }
  expect(() => a.history.step(edit)).toThrow('“opacity”')
  expect([contents(a).layers, get(a, 0, 0), a.history.canUndo]).toEqual([before, 0, false])
})

const pick = (items, n) => items[n % items.length]
const groups = (document) => [
  '',
  ...allLayers(document.level)
    .filter((l) => l.type === 'group')
    .map((l) => l.id),
]
const layer = (document, n) => pick(allLayers(document.level), n)?.id ?? ''
const object = (document, n) => pick(findLayer(document.level, 'things')?.objects ?? [], n)
const edits = [
  (d, n, m) => d.addLayer(makeLayer(pick(['tile', 'group'], n)), { parent: pick(groups(d), m), index: n }),
  (d, n, m) => d.updateLayer(layer(d, n), { name: `n${m}`, tint: m % 2 ? '#ff0000' : undefined }),
  (d, n, m) => d.moveLayer(layer(d, n), { index: m }),
  (d, n) => d.removeLayer(layer(d, n)),
  (d, n, m) => findLayer(d.level, 'things') && d.addObject('things', makeObject({ x: m }), n),
  (d, n, m) => d.updateObject(object(d, n)?.id, { y: m, properties: [int(`p${m}`, n), int('a', m)] }),
  (d, n, m) => d.moveObjects([object(d, n)?.id], 'things', m),
  (d, n) => d.removeObject(object(d, n)?.id),
  (d, n, m) => findLayer(d.level, 'ground') && put(d, n, 0, m + 1),
]
const edit = fc.tuple(fc.nat(edits.length - 1), fc.nat(5), fc.nat(5))
const apply = (document, [which, n, m]) => edits[which](document, n, m)
const seen = (document) => ({
  ...document.level,
  cells: findLayer(document.level, 'ground') && [0, 1, 2, 3, 4, 5].map((x) => get(document, x, 0)),
})

test('people who edit layers and objects apart end with the same level', () => {
  const turn = fc.tuple(
    fc.nat(2),
    fc.oneof({ weight: 3, arbitrary: edit }, fc.constantFrom('undo', 'redo', 'send')),
  )
  fc.assert(
    fc.property(fc.array(turn, { maxLength: 50, size: 'max' }), (turns) => {
      const people = replicas(3)
      for (const [who, what] of turns) {
        if (what === 'send') send(people[who], people[(who + 1) % 3])
        else if (typeof what === 'string') people[who].history[what]()
        else apply(people[who], what)
      }
      sync(...people)
      for (const person of people) expect(seen(person)).toEqual(seen(reopened(people[0])))
    }),
  )
})

test('a room becomes any earlier level in one step, and undo reverses every edit', () => {
  const some = fc.array(edit, { maxLength: 15, size: 'max' })
  fc.assert(
    fc.property(some, some, (first, second) => {
      const [a] = replicas(1)
      const start = seen(a)
      for (const step of first) apply(a, step)
      const [middle, version] = [seen(a), unpackLevel(contents(a))]
      for (const step of second) apply(a, step)
      const end = seen(a)
      a.history.step(() => {
        a.updateMap({ name: 'Forces a step' })
        a.changeTo(version)
      })
      expect(seen(a)).toEqual(middle)
      a.history.undo()
      expect(seen(a)).toEqual(end)
      while (a.history.canUndo) a.history.undo()
      expect(seen(a)).toEqual(start)
    }),
  )
})

test('many objects move together in the order given, and a replica that hears of it all at once agrees', () => {
  const all = Array.from({ length: 100 }, (_, i) => `o${i}`)
  const [a, b] = replicas(
    2,
    blankLevel({ layers: [makeLayer('object', { id: 'things', objects: all.map((id) => ({ id })) })] }),
  )
  expect(objects(b)).toHaveLength(100)
  a.moveObjects(all.slice(50), 'things', 0)
  for (const id of all.slice(0, 40)) a.removeObject(id)
  sync(a, b)
  for (const one of [a, b])
    expect(objects(one).map(({ id }) => id)).toEqual([...all.slice(50), ...all.slice(40, 50)])
})

test("changing a level's data in place fails, so that no edit is silently lost", () => {
  const [a] = withChest(1)
  expect(() => objects(a)[0].properties.push(int('keys', 1))).toThrow(TypeError)
})
