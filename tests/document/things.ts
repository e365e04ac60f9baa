import { cellAt } from '../../shared/level/cells.ts'
import { allObjects } from '../../shared/level/extent.ts'
import { allLayers, makeLayer } from '../../shared/level/layer.ts'
import { makeObject } from '../../shared/level/object.ts'
import { makeTile, makeTileset, makeWangSet } from '../../shared/level/tileset.ts'

/*
 * Every kind of thing that a level holds, behind one interface. A thing is `{ kind, token, parent }`, and has one
 * number for each of two people, which starts at 0.
 */

const field = (name, to = (n) => n, from = (value) => value) => ({
  read: (entry) => from(entry[name]),
  write: (entry, n) => (entry[name] = to(n)),
})
const textField = (name) => field(name, (n) => (n ? String(n) : ''), Number)
const probability = field(
  'probability',
  (n) => n + 1,
  (value) => value - 1,
)
const colour = field(
  'colour',
  (n) => `#${String(n).padStart(6, '0')}`,
  (value) => Number(value.slice(1)),
)
const optional = (name) =>
  field(
    name,
    (n) => n,
    (value) => value ?? 0,
  )
const member = (name) => ({
  read: (entry) => entry.value.find((one) => one.name === name)?.value ?? 0,
  write(entry, value) {
    const old = entry.value.find((one) => one.name === name)
    if (old) old.value = value
    else entry.value.push({ name, type: 'int', value })
  },
})
/** The tile that a terrain has a corner of. */
const marked = {
  read: (terrain, set) =>
    set.tiles.find(({ wang }) => wang[1] === set.terrains.indexOf(terrain) + 1)?.id ?? 0,
  write(terrain, id, set) {
    const number = set.terrains.indexOf(terrain) + 1
    set.tiles = [
      ...set.tiles.filter(({ wang }) => wang[1] !== number),
      { id, wang: [0, number, 0, 0, 0, 0, 0, 0] },
    ]
    set.tiles.sort((a, b) => a.id - b.id)
  },
}

const offsets = [field('offsetX'), field('offsetY')]
const position = [field('x'), field('y')]
const named = (token) => `t${token}`
const layer = (type, values = offsets) => ({
  parents: ['map', 'group'],
  values,
  find: (level, token) => allLayers(level).find(({ id }) => id === named(token)),
  add: (document, { token, parent }) =>
    document.addLayer(makeLayer(type, { id: named(token) }), {
      parent: parent.parent ? named(parent.token) : '',
    }),
  remove: (document, { token }) => document.removeLayer(named(token)),
})

export const kinds = {
  map: { parents: [], values: [field('parallaxOriginX'), field('parallaxOriginY')], find: (level) => level },
  group: layer('group'),
  tileLayer: { ...layer('tile'), hasCells: true },
  valueLayer: layer('value'),
  objectLayer: layer('object'),
  object: {
    parents: ['objectLayer'],
    values: position,
    find: (level, token) => allObjects(level).find(({ id }) => id === named(token)),
    add: (document, { token, parent }) =>
      document.addObject(named(parent.token), makeObject({ id: named(token) })),
    remove: (document, { token }) => document.removeObject(named(token)),
  },
  tileset: {
    parents: ['map'],
    values: offsets,
    find: (level, token) => level.tilesets.find(({ slot }) => slot === token),
    add: (document, { token }) =>
      document.addTileset(makeTileset({ slot: token, tileWidth: 8, tileHeight: 8 })),
    remove: (document, { token }) => document.removeTileset(token),
  },
  picture: {
    parents: ['tileset'],
    list: 'tiles',
    is: (tile, token) => tile.id === token,
    make: (id) => makeTile({ id, picture: { path: `${id}.png`, width: 8, height: 8 } }),
    values: [probability, textField('class')],
  },
  /** A tile of a sheet, which is there whether it is listed or not. */
  tile: {
    parents: [],
    list: 'tiles',
    is: (tile, token) => tile.id === token,
    make: (id) => makeTile({ id }),
    values: [probability, textField('class')],
  },
  shape: {
    parents: ['tile', 'picture'],
    list: 'collision',
    is: (shape, token) => shape.id === named(token),
    make: (token) => makeObject({ id: named(token) }),
    values: position,
  },
  frame: {
    parents: ['tile', 'picture'],
    list: 'animation',
    is: (frame, token) => frame.tile === token,
    make: (tile) => ({ tile, milliseconds: 0 }),
    values: [field('milliseconds')],
  },
  set: {
    parents: ['tileset'],
    list: 'wangSets',
    is: (set, token) => set.id === named(token),
    make: (token) => makeWangSet({ id: named(token) }),
    values: [textField('name'), optional('tile')],
  },
  terrain: {
    parents: ['set'],
    list: 'terrains',
    is: (terrain, token) => terrain.name === named(token),
    make: (token) => ({ name: named(token), colour: '#000000', probability: 1, class: '', properties: [] }),
    values: [probability, marked],
    onlyAdded: true,
  },
  legend: {
    parents: ['valueLayer'],
    list: 'legend',
    is: (entry, token) => entry.value === token,
    make: (value) => ({ value, name: '', colour: '#000000' }),
    values: [textField('name'), colour],
  },
  property: {
    parents: ['map', 'group', 'object', 'tileset', 'tile', 'shape', 'terrain', 'property'],
    list: 'properties',
    is: (property, token) => property.name === named(token),
    make: (token) => ({ name: named(token), type: 'class', value: [] }),
    values: [member('a'), member('b')],
  },
}

const listOf = ({ kind, parent }) => (parent.kind === 'property' ? 'value' : kinds[kind].list)
const recordOf = (thing) => (kinds[thing.kind].find ? thing : recordOf(thing.parent))
const findRecord = (level, { kind, token }) => kinds[kind].find(level, token)

/** In a record's fields. With `listing`, a sheet's tile that is not listed yet is added. */
function locate(fields, thing, listing = false) {
  const { find, is, make } = kinds[thing.kind]
  if (find) return fields
  const list = locate(fields, thing.parent, listing)?.[listOf(thing)]
  const entry = list?.find((one) => is(one, thing.token))
  if (entry || !list || thing.kind !== 'tile') return entry
  const tile = make(thing.token)
  if (listing) list.push(tile)
  return tile
}

/** Its numbers, or undefined if it is not there. */
export function read(level, thing) {
  const record = findRecord(level, recordOf(thing))
  const entry = record && locate(record, thing)
  const { values, hasCells, find } = kinds[thing.kind]
  if (entry && hasCells) return [0, 1].map((x) => cellAt(level.cells, entry.id, x, 0))
  return entry && values.map((value) => value.read(entry, find ? undefined : locate(record, thing.parent)))
}

/** Changes a copy of the record as it was in `seen`, as a dialog does that has been open for a while. */
function edit(document, seen, thing, change) {
  const record = findRecord(seen, recordOf(thing))
  const { cells: _cells, layers: _layers, tilesets: _tilesets, objects: _objects, ...fields } = record
  const copy = structuredClone(fields)
  change((one) => locate(copy, one, true))
  document.edit(record, copy)
}

export function add(document, seen, thing, index) {
  const kind = kinds[thing.kind]
  if (kind.add) return kind.add(document, thing)
  edit(document, seen, thing, (find) => {
    const list = find(thing.parent)[listOf(thing)]
    list.splice(kind.onlyAdded ? list.length : index, 0, kind.make(thing.token))
  })
}

export function remove(document, seen, thing) {
  const kind = kinds[thing.kind]
  if (kind.remove) return kind.remove(document, thing)
  edit(document, seen, thing, (find) => {
    const list = find(thing.parent)[listOf(thing)]
    list.splice(list.indexOf(find(thing)), 1)
  })
}

export function write(document, seen, thing, who, value) {
  const { values, hasCells, find: isRecord } = kinds[thing.kind]
  if (hasCells) return document.paint(named(thing.token), [{ x: who, y: 0, value }])
  edit(document, seen, thing, (find) =>
    values[who].write(find(thing), value, isRecord ? undefined : find(thing.parent)),
  )
}
