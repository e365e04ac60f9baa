import { expect, test } from 'vitest'
import { createDocument, openDocument } from '../../shared/document/stored.ts'
import { restorePart, restoreWhole } from '../../shared/history/restore.ts'
import { cellAt, CellGrid } from '../../shared/level/cells.ts'
import { allObjects } from '../../shared/level/extent.ts'
import { allLayers, findLayer, makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { makeObject } from '../../shared/level/object.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { makeSheet, makeTileset } from '../../shared/level/tileset.ts'
import { difference } from '../../shared/merging/difference.ts'
import { Area } from '../../shared/painting/area.ts'
import { seeded } from '../../shared/painting/random.ts'

const size = { tileWidth: 16, tileHeight: 16 }
const picture = (width) => ({ path: 'a.png', width, height: 16 })
const sheet = (width, replaced?) =>
  makeSheet(size, { picture: picture(width), margin: 0, spacing: 0 }, replaced)
const at = (id, x, y, more = {}) =>
  makeObject({ id, name: id, shape: 'point', x: x * 16 + 8, y: y * 16 + 8, ...more })
const pointingAt = (id) => ({ properties: [{ name: 'target', type: 'object' as const, value: id }] })
const bounds = { x: 0, y: 0, width: 40, height: 10 }
const [LEFT, ALL] = [{ area: Area.ofRect({ ...bounds, width: 5 }) }, { area: Area.ofRect(bounds) }]
const [GRASS, TREE] = [tileCell(0, 3), tileCell(1, 7)]

/** A map that has been kept as a version, and can be edited. */
function town() {
  const cells = new CellGrid()
  for (const x of [1, 35]) {
    cells.set('ground', x, 1, GRASS)
    cells.set('trees', x, 2, TREE)
  }
  const state = createDocument(
    makeLevel({
      name: 'Town',
      bounds,
      cells,
      tilesets: [
        makeTileset({ slot: 0, name: 'land', ...size, sheet: sheet(64) }),
        makeTileset({
          slot: 1,
          ...size,
          tiles: [7, 8, 9].map((id) => ({
            id,
            picture: picture(16),
            animation: id === 7 ? [{ tile: 8, milliseconds: 9 }] : [],
          })),
        }),
      ],
      layers: [
        makeLayer('tile', { id: 'ground', name: 'Ground' }),
        makeLayer('group', {
          id: 'above',
          name: 'Above',
          layers: [
            makeLayer('tile', { id: 'trees', name: 'Trees' }),
            makeLayer('object', {
              id: 'things',
              objects: [at('well', 1, 1), at('door', 2, 2, pointingAt('key')), at('key', 30, 2)],
            }),
          ],
        }),
        makeLayer('image', { id: 'sky', name: 'Sky', picture: picture(16) }),
      ],
    }),
  )
  const [document, version] = [openDocument(state), openDocument(state).level]
  return {
    document,
    version,
    /** Returns the codes of its notes. */
    restore: (scope, locked: string[] = []) => {
      const { level, notes } = restorePart(document.level, version, scope, (id) => locked.includes(id))
      document.changeTo(level)
      return notes.map(({ code }) => code)
    },
    cell: (layer, x, y) => cellAt(document.level.cells, layer, x, y),
    layers: () => allLayers(document.level).map(({ id }) => id),
    objects: () => allObjects(document.level).map(({ id }) => id),
    differences: () => {
      const { cells: changedCells, parts } = difference(document.level, version)
      return changedCells + parts
    },
  }
}

test('an area brings back the deleted group, layers, objects and tileset that it needs, and nothing outside it', () => {
  const { document, restore, cell, layers, objects } = town()
  document.removeLayer('above')
  document.removeTileset(1)
  document.paint(
    'ground',
    [1, 35].map((x) => ({ x, y: 1, value: 1 })),
  )
  expect(restore(LEFT)).toEqual(['restore-target-deleted'])
  expect(layers()).toEqual(['ground', 'above', 'trees', 'things', 'sky'])
  expect(objects()).toEqual(['well', 'door'])
  expect([cell('ground', 1, 1), cell('ground', 35, 1), cell('trees', 1, 2), cell('trees', 35, 2)]).toEqual([
    GRASS,
    1,
    TREE,
    0,
  ])
  expect(document.level.tilesets.map(({ slot }) => slot)).toEqual([0, 1])
  document.history.undo()
  expect([layers(), cell('ground', 1, 1)]).toEqual([['ground', 'sky'], 1])
})

test('an area leaves deleted what had nothing in it, and says that a picture layer is not part of it', () => {
  const { document, restore, layers } = town()
  for (const id of ['above', 'sky']) document.removeLayer(id)
  document.removeTileset(1)
  expect(restore({ area: Area.of([{ x: 9, y: 9 }]) })).toEqual(['restore-picture-layer'])
  expect([layers(), document.level.tilesets.length]).toEqual([['ground'], 1])
})

test('an area takes out what was added to it since, in newer layers too, but not what something points at', () => {
  const { document, restore, cell, objects } = town()
  document.addLayer(makeLayer('tile', { id: 'new' }))
  document.paint(
    'new',
    [1, 35].map((x) => ({ x, y: 1, value: 1 })),
  )
  for (const object of [
    at('junk', 3, 3),
    at('lamp', 3, 4),
    at('lever', 3, 5, pointingAt('lamp')),
    at('sign', 30, 3, pointingAt('lever')),
  ])
    document.addObject('things', object)
  expect(restore(LEFT)).toEqual(['restore-target-kept', 'restore-target-kept'])
  expect([cell('new', 1, 1), cell('new', 35, 1)]).toEqual([0, 1])
  expect(objects()).toEqual(['well', 'door', 'key', 'lamp', 'lever', 'sign'])
})

test('objects that were moved out of an area, into it or to another layer go back, and none doubles', () => {
  const { document, restore, objects, version } = town()
  document.addLayer(makeLayer('object', { id: 'other' }))
  document.updateObject('well', { x: 500 })
  document.updateObject('key', { x: 8 })
  document.moveObjects(['door'], 'other')
  expect(restore(LEFT)).toEqual([])
  expect(objects()).toEqual(['well', 'door', 'key'])
  expect(findLayer(document.level, 'things')).toEqual(findLayer(version, 'things'))
})

test('one layer comes back whole and in its place, and the others stay', () => {
  const { document, restore, cell, layers } = town()
  document.updateLayer('trees', { name: 'Stumps' })
  document.paint('trees', [{ x: 20, y: 5, value: 1 }])
  document.removeLayer('above')
  document.paint('ground', [{ x: 1, y: 1, value: 1 }])
  expect(restore({ layer: 'trees' })).toEqual([])
  expect(layers()).toEqual(['ground', 'above', 'trees', 'sky'])
  expect(findLayer(document.level, 'trees')?.name).toBe('Trees')
  expect([cell('trees', 35, 2), cell('trees', 20, 5), cell('ground', 1, 1)]).toEqual([TREE, 0, 1])
})

test('a group comes back with all that it held, in order, and keeps a layer that was added to it', () => {
  const { document, restore, layers, objects } = town()
  document.removeLayer('trees')
  document.moveObjects(['well'], 'things')
  document.addLayer(makeLayer('tile', { id: 'new' }), { parent: 'above' })
  restore({ layer: 'above' })
  expect(layers()).toEqual(['ground', 'above', 'trees', 'things', 'new', 'sky'])
  expect(objects()).toEqual(['well', 'door', 'key'])
})

test('a removed picture comes back with its frames, and tiles that a sheet has lost are told of', () => {
  const { document, restore, version } = town()
  document.updateTileset(1, { tiles: [] })
  document.updateTileset(0, { sheet: sheet(32, version.tilesets[0].sheet) })
  expect(restore(LEFT)).toEqual(['restore-tiles-changed'])
  expect(document.level.tilesets[1].tiles.map(({ id }) => id)).toEqual([7, 8])
})

test('locked layers stay, and so do cells that only one of the two maps has; each is told of', () => {
  const { document, restore, cell, objects } = town()
  document.paint('trees', [{ x: 1, y: 2, value: 0 }])
  document.paint('ground', [{ x: 1, y: 1, value: 0 }])
  document.removeObject('well')
  document.updateMap({ bounds: { x: 0, y: 0, width: 20, height: 20 } })
  document.paint('ground', [{ x: 1, y: 15, value: 1 }])
  const everywhere = { area: Area.ofRect({ ...bounds, height: 20 }) }
  expect(restore(everywhere, ['trees', 'things']).sort()).toEqual([
    'restore-locked',
    'restore-locked',
    'restore-newer-cells',
    'restore-outside',
  ])
  expect([cell('trees', 1, 2), cell('ground', 1, 1), cell('ground', 1, 15), objects()]).toEqual([
    0,
    GRASS,
    1,
    ['door', 'key'],
  ])
})

test('a whole restore keeps the name', () => {
  const { document, version, differences } = town()
  document.updateMap({ name: 'level1' })
  document.removeLayer('above')
  document.changeTo(restoreWhole(document.level, version).level)
  expect(document.level.name).toBe('level1')
  document.updateMap({ name: 'Town' })
  expect(differences()).toBe(0)
})

test('after any edits to cells and objects, restoring one area and then the rest gives the version', () => {
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed)
    const below = (count) => Math.floor(random() * count)
    const pick = (items) => items[below(items.length)]
    const { document, restore, layers, objects, differences, cell } = town()
    const edits = [
      () =>
        layers().includes('trees') &&
        document.paint('trees', [{ x: below(40), y: below(3), value: below(3) }]),
      () => document.removeLayer(pick(['above', 'trees', 'things'])),
      () => document.removeTileset(below(2)),
      () => objects().length && document.removeObject(pick(objects())),
      () => objects().length && document.updateObject(pick(objects()), { x: below(700) - 30 }),
      () => layers().includes('things') && document.addObject('things', at(`new${below(1e9)}`, below(40), 1)),
    ]
    for (let count = 0; count < 6; count++) pick(edits)()
    document.paint('ground', [{ x: 35, y: 1, value: 1 }])
    restore(LEFT)
    expect([cell('trees', 1, 2), cell('ground', 35, 1)], `seed ${seed}`).toEqual([TREE, 1])
    expect(restore({ area: ALL.area.minus(LEFT.area) }), `seed ${seed}`).toEqual([])
    expect(differences(), `seed ${seed}`).toBe(0)
  }
})
