import fc from 'fast-check'
import { expect, test } from 'vitest'
import { makeLevel } from '../../shared/level/level.ts'
import { makeTileset } from '../../shared/level/tileset.ts'
import { blankLevel, contents, get, put, reopened, replicas, send, sync, upkeep } from './replica.ts'

function honestEntries() {
  const [a, server] = replicas(2)
  a.paintRect(
    'ground',
    { x: -3, y: 0, width: 8, height: 4 },
    Array.from({ length: 32 }, (_, i) => i % 5),
  )
  put(a, 1, 1, 70_000)
  const patches = a.doc.getMap('lanes').get('1').toArray()
  send(a, server)
  upkeep(server).fold()
  return [...patches, ...server.doc.getArray('chunks').toArray()]
}

const altered = fc
  .tuple(
    fc.constantFrom(...honestEntries()),
    fc.nat(120),
    fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 }),
  )
  .map(([entry, length, changes]) => {
    const bytes = entry.slice(0, Math.max(1, length))
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte
    return bytes
  })

/** A watcher that saw every step, a newcomer and a server that has folded must all show one level. */
function expectAgreement(watcher, source) {
  send(source, watcher)
  const shown = contents(watcher)
  const server = reopened(source)
  expect(JSON.stringify(plain(contents(server)))).toBe(JSON.stringify(plain(shown)))
  upkeep(server).fold()
  expect(JSON.stringify(plain(contents(reopened(server))))).toBe(JSON.stringify(plain(shown)))
  expect(() => makeLevel(watcher.level)).not.toThrow()
}

const plain = ({ cells, ...rest }) => ({
  ...rest,
  cells: [...cells].map(([layer, chunks]) => [
    layer,
    [...chunks].sort(([a], [b]) => a - b).map(([key, values]) => [key, values.join('')]),
  ]),
})

test('truncated and altered patches and chunks read the same on every replica', () => {
  fc.assert(
    fc.property(fc.array(altered, { minLength: 1, maxLength: 4 }), (entries) => {
      const [vandal, watcher] = replicas(2)
      put(watcher, 1, 1, 9)
      sync(vandal, watcher)
      for (const entry of entries) {
        vandal.doc.getArray('chunks').push([entry])
        expectAgreement(watcher, vandal)
      }
    }),
    { numRuns: 200 },
  )
})

test('a patch that is deleted without being folded goes from every replica alike', () => {
  const [a, watcher] = replicas(2)
  put(a, 1, 1, 9)
  send(a, watcher)
  expect(get(watcher, 1, 1)).toBe(9)
  a.doc.getMap('lanes').delete('1')
  expectAgreement(watcher, a)
  expect(get(watcher, 1, 1)).toBe(0)
})

test('wrong content among the records never makes the level unreadable', () => {
  const part = fc.constantFrom(
    'map:',
    'layer:ground',
    'layer:things',
    'layer:new',
    'object:o',
    'tileset:1',
    '__proto__:',
  )
  const field = fc.constantFrom(
    'name',
    'type',
    'id',
    'bounds',
    'place',
    'deleted',
    'properties',
    'tiles',
    '__proto__',
  )
  const path = fc.oneof(
    fc.array(field, { maxLength: 3 }).map((steps) => ` ${JSON.stringify(steps)}`),
    fc.constantFrom('', ' ', ' {'),
  )
  const value = fc.oneof(
    fc.json({ maxDepth: 2 }),
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom('"group"', '['.repeat(5000) + ']'.repeat(5000)),
  )
  fc.assert(
    fc.property(fc.array(fc.tuple(part, path, value), { maxLength: 6 }), (writes) => {
      const [vandal, watcher] = replicas(2)
      for (const [name, leaf, content] of writes) {
        vandal.doc.getMap('records').set(name + leaf, content)
        expectAgreement(watcher, vandal)
      }
    }),
    { numRuns: 200 },
  )
})

test("a wrong value in one field leaves a teammate's change to another", () => {
  const [a] = replicas(1)
  a.updateLayer('ground', { name: 'Kept' })
  a.doc.getMap('records').set('layer:ground ["opacity"]', '"clear"')
  expect(a.level.layers[0]).toMatchObject({ name: 'Kept', opacity: 1 })
})

test('a record with a great many odd leaves reads the same on every replica', () => {
  const grids = Array.from({ length: 30_000 }, () => ({ columns: 1, rows: 1 }))
  const picture = { width: 8, height: 8 }
  const [a] = replicas(
    1,
    blankLevel({
      tilesets: [makeTileset({ slot: 0, tileWidth: 8, tileHeight: 8, sheet: { picture, grids } })],
    }),
  )
  const records = a.doc.getMap('records')
  a.doc.transact(() => {
    records.set('tileset:0 ["sheet","margin"] 2', '1')
    for (let i = 0; i < 30_000; i++) {
      records.set(`tileset:0 ["field ${i}"]`, '1')
      records.set(`tileset:0 ["tiles","0 ${i}","class"] 2`, '"wall"')
    }
  })
  const [{ sheet, tiles }] = reopened(a).level.tilesets
  expect([sheet.margin, sheet.grids.length, new Set(tiles.map(({ id }) => id)).size]).toEqual([
    1, 30_000, 30_000,
  ])
  expect(tiles).toEqual(a.level.tilesets[0].tiles)
})
