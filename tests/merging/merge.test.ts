import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cellAt, CellGrid } from '../../shared/level/cells.ts'
import { allObjects } from '../../shared/level/extent.ts'
import { allLayers, makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { tileCell, tileIdOf } from '../../shared/level/tile-cell.ts'
import { makeTileset, tileArt } from '../../shared/level/tileset.ts'
import { mergeAgreed } from '../../shared/merging/agreement.ts'
import { merge } from '../../shared/merging/merge.ts'

const from = (base, theirs) => ({ base, theirBase: base, theirs })
const codes = ({ conflicts }) => conflicts.map(({ code }) => code)

/** A row of cells, and an object for each number in `xs`. */
function row(values, { xs = [] as (number | null)[], ...rest }: Record<string, unknown> & { xs? } = {}) {
  const cells = new CellGrid()
  values.forEach((value, x) => cells.set('a', x, 0, value))
  const objects = xs.flatMap((x, i) => (x === null ? [] : { id: `o${i}`, x }))
  return makeLevel({
    layers: [makeLayer('tile', { id: 'a' }), makeLayer('object', { id: 'b', objects })],
    cells,
    ...rest,
  })
}

const three = <Value>(value: fc.Arbitrary<Value>) => fc.array(value, { minLength: 3, maxLength: 3 })
const things = fc.tuple(three(fc.nat(2)), three(fc.option(fc.nat(2)))).map((both) => both.flat())
const levelOf = (all) => row(all.slice(0, 3), { xs: all.slice(3) })
const thingsOf = (level) => [
  ...[0, 1, 2].map((x) => cellAt(level.cells, 'a', x, 0)),
  ...[0, 1, 2].map((i) => allObjects(level).find(({ id }) => id === `o${i}`)?.x ?? null),
]

test('a change is made only if every possible base makes it, and any other is a doubt', () => {
  fc.assert(
    fc.property(things, things, fc.array(things, { minLength: 1, maxLength: 3 }), (ours, theirs, bases) => {
      const results = bases.map((base) => ours.map((own, i) => (own === base[i] ? theirs[i] : own)))
      const agree = (i) => results.every((result) => result[i] === results[0][i])
      const merged = mergeAgreed(
        levelOf(ours),
        bases.map((base) => from(levelOf(base), levelOf(theirs))),
      )
      expect(thingsOf(merged.level)).toEqual(ours.map((own, i) => (agree(i) ? results[0][i] : own)))
      const inDoubt = ours.some((_, i) => !agree(i))
      expect(merged.doubts.some(({ code }) => code !== 'order-doubt')).toBe(inDoubt)
      const clash = bases.some((base) => ours.some((own, i) => new Set([own, base[i], theirs[i]]).size === 3))
      expect(merged.conflicts.length > 0).toBe(clash)
    }),
    { numRuns: 400 },
  )
})

/** Groups in any order, each inside one that comes before it or at the top. */
const tree = fc
  .tuple(fc.shuffledSubarray(['A', 'B', 'C', 'D'], { minLength: 4 }), fc.array(fc.nat(), { minLength: 4 }))
  .map(([ids, picks]) => {
    const parents = ids.map((_, i) => ids[(picks[i] % (i + 1)) - 1])
    const inside = (parent) =>
      ids.filter((_, i) => parents[i] === parent).map((id) => makeLayer('group', { id, layers: inside(id) }))
    return makeLevel({ layers: inside(undefined) })
  })
const outline = ({ layers }) => layers.map((layer) => [layer.id, outline(layer)])
const parentOf = (level, id) =>
  allLayers(level).find((one) => one.type === 'group' && one.layers.some((inner) => inner.id === id))?.id

test('however both sides move groups, none is lost, our moves stay, and a move that is not made is a conflict', () => {
  fc.assert(
    fc.property(tree, tree, tree, (base, ours, theirs) => {
      expect(outline(merge(base, from(base, theirs)).level)).toEqual(outline(theirs))
      expect(outline(merge(ours, from(base, base)).level)).toEqual(outline(ours))
      const merged = merge(ours, from(base, theirs))
      expect(allLayers(merged.level)).toHaveLength(4)
      for (const id of 'ABCD') {
        const [was, own, wanted, now] = [base, ours, theirs, merged.level].map((level) => parentOf(level, id))
        expect(own === was ? [own, wanted] : [own]).toContain(now)
        if (wanted !== was && wanted !== now) expect(codes(merged)).toContain('move-conflict')
      }
    }),
    { numRuns: 400 },
  )
})

test('an object that both sides moved, or that was moved into a deleted layer, stays where the room has it', () => {
  const within = (home, ids = ['first', 'A', 'B']) =>
    makeLevel({
      layers: ids.map((id) => makeLayer('object', { id, objects: id === home ? [{ id: 'o' }] : [] })),
    })
  for (const ours of [within('A'), within('first', ['first', 'A'])]) {
    const merged = merge(ours, from(within('first'), within('B')))
    expect([merged.level.layers, merged.conflicts.length > 0]).toEqual([ours.layers, true])
  }
})

const size = { tileWidth: 1, tileHeight: 1 }
const picture = (path) => ({ path, width: 4, height: 4 })
const sheet = (...grids) =>
  makeTileset({
    slot: 0,
    ...size,
    sheet: { picture: picture('a.png'), grids: grids.map(([columns, rows]) => ({ columns, rows })) },
  })
const collection = (...paths) =>
  makeTileset({ slot: 0, ...size, tiles: paths.map((path, id) => ({ id, picture: picture(path) })) })
const artAt = (level, x) => tileArt(level.tilesets[0], tileIdOf(cellAt(level.cells, 'a', x, 0)))

test.each([
  ['grow a sheet', sheet([2, 2]), sheet([2, 2], [3, 2]), sheet([2, 2], [2, 3]), 4],
  ['add to a collection', collection('a'), collection('a', 'room'), collection('a', 'file'), 1],
])('when both sides %s, every cell keeps its tile', (_, first, inRoom, inFile, id) => {
  const [ours, theirs] = [
    row([tileCell(0, id)], { tilesets: [inRoom] }),
    row([0, tileCell(0, id)], { tilesets: [inFile] }),
  ]
  const { level, conflicts } = merge(ours, from(row([], { tilesets: [first] }), theirs))
  expect([artAt(level, 0), artAt(level, 1), conflicts]).toEqual([artAt(ours, 0), artAt(theirs, 1), []])
  const again = row([0, tileCell(0, id), tileCell(0, id)], { tilesets: [inFile] })
  expect(artAt(merge(level, from(theirs, again)).level, 2)).toEqual(artAt(again, 2))
})

test.each([
  ['tileset', []],
  ['tile', [collection('a')]],
])('a %s that one side deleted and the other painted with is a conflict', (_, fewer) => {
  const tilesets = [collection('a', 'b')]
  const [base, painted, deleted] = [
    row([], { tilesets }),
    row([2], { tilesets }),
    row([], { tilesets: fewer }),
  ]
  const kept = merge(painted, from(base, deleted))
  expect([kept.level.tilesets, codes(kept)]).toEqual([tilesets, ['tiles-conflict']])
  const unpainted = merge(deleted, from(base, painted))
  expect([cellAt(unpainted.level.cells, 'a', 0, 0), codes(unpainted)]).toEqual([0, ['cell-gone']])
  expect(merge(base, from(base, deleted)).level.tilesets).toEqual(fewer)
})

test('a smaller size does not cut off what the room painted meanwhile', () => {
  const wide = (width, values = [1]) => row(values, { bounds: { x: 0, y: 0, width, height: 1 } })
  const merged = merge(wide(3, [1, 0, 2]), from(wide(3), wide(2)))
  expect([merged.level.bounds!.width, codes(merged)]).toEqual([3, ['size-conflict']])
})

test('properties that a save has sorted by name are no change, and keep their order', () => {
  const named = (names, value = 1) =>
    [...names].map((name) => ({ name, type: 'int', value: name === 'a' ? value : 1 }))
  const level = (names, value?) =>
    makeLevel({
      properties: named(names, value),
      layers: [makeLayer('object', { id: 'b', objects: [{ id: 'o', properties: named(names) }] })],
    })
  const [base, withoutObject] = [level('za'), { ...level('za'), layers: [makeLayer('object', { id: 'b' })] }]
  expect(merge(withoutObject, from(base, level('az')))).toMatchObject({ changes: 0, conflicts: [] })
  expect(merge(base, from(base, level('az', 2)))).toMatchObject({
    changes: 1,
    level: { properties: named('za', 2) },
  })
})
