import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readLevelFile } from '../../server/files/read.ts'
import { encloses } from '../../shared/drawing/object-shape.ts'
import { centreOf } from '../../shared/geometry/geometry.ts'
import { geometryOf } from '../../shared/geometry/orientations.ts'
import { CellGrid, cellAt } from '../../shared/level/cells.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { between, contains } from '../../shared/level/rect.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { Area } from '../../shared/painting/area.ts'
import { flood } from '../../shared/painting/fill.ts'
import { seeded } from '../../shared/painting/random.ts'
import { line } from '../../shared/painting/shapes.ts'
import { turnTile } from '../../shared/painting/stamp.ts'
import { paintTerrain } from '../../shared/painting/terrain.ts'
import { corpus, corpusPath } from '../setup/corpus.ts'
import { read, template } from '../setup/levels.ts'

const grid = fc
  .record({
    orientation: fc.constantFrom('orthogonal', 'isometric', 'staggered', 'hexagonal'),
    staggerAxis: fc.constantFrom('x', 'y'),
    staggerIndex: fc.constantFrom('odd', 'even'),
  })
  .map((fields) => makeLevel({ ...fields, tileWidth: 40, tileHeight: 28, hexSide: 12 }))
const near = fc.integer({ min: -12, max: 12 })
const cell = fc.record({ x: near, y: near })

test('on every grid, a pixel is inside the cell that it picks, and a moved shape keeps its form', () =>
  fc.assert(
    fc.property(
      grid,
      fc.integer({ min: -999, max: 999 }),
      fc.integer({ min: -999, max: 999 }),
      cell,
      cell,
      (level, across, down, from, to) => {
        const geometry = geometryOf(level)
        const picked = geometry.cellAt(across + 0.013, down + 0.371)
        const origin = geometry.origin(picked.x, picked.y)
        expect(encloses(geometry.outline, { x: across + 0.013 - origin.x, y: down + 0.371 - origin.y })).toBe(
          true,
        )
        const [a, b, c, d] = [picked, from, geometry.shift(picked, from, to), to].map((at) =>
          centreOf(geometry, at),
        )
        expect([a.x - b.x, a.y - b.y]).toEqual([c.x - d.x, c.y - d.y])
        expect(line(geometry, from, to).at(-1)).toEqual({ ...to })
      },
    ),
    { numRuns: 1000 },
  ))

test('on every grid, a fill reaches exactly the cells that a plain search does', () =>
  fc.assert(
    fc.property(grid, fc.array(cell, { minLength: 150, maxLength: 400 }), cell, (level, walls, start) => {
      const [geometry, limit] = [geometryOf(level), { x: -12, y: -12, width: 25, height: 25 }]
      for (const { x, y } of walls) level.cells.set('a', x, y, 1)
      const found = new Map([[`${start.x} ${start.y}`, start]])
      const same = ({ x, y }) =>
        contains(limit, x, y) && cellAt(level.cells, 'a', x, y) === cellAt(level.cells, 'a', start.x, start.y)
      for (const { x, y } of found.values())
        for (const next of geometry.neighbours(x, y).filter(same)) found.set(`${next.x} ${next.y}`, next)
      expect(
        new Set(Array.from(flood(level, geometry, 'a', start, limit).cells(), ({ x, y }) => `${x} ${y}`)),
      ).toEqual(new Set(found.keys()))
    }),
  ))

test.each([
  ['orthogonal', 4],
  ['hexagonal', 6],
])('on a %s grid a tile has %i different turns', (orientation, count) => {
  const turns = [5]
  for (let i = 0; i < count; i++)
    turns.push(turnTile(turns.at(-1), 'rotate', geometryOf(makeLevel({ orientation }))))
  expect([new Set(turns).size, turns.at(-1)]).toEqual([count, 5])
})

function expectSeamless(tileset, set) {
  const [cells, bounds, random] = [new CellGrid(), { x: 0, y: 0, width: 24, height: 24 }, seeded(5)]
  const level = makeLevel({ bounds, cells })
  const pick = (count) => Math.floor(random() * count)
  const wangAt = (x, y) =>
    set.tiles.find(({ id }) => tileCell(tileset.slot, id) === cellAt(cells, 'a', x, y))?.wang ??
    Array(8).fill(0)
  for (let stroke = 0; stroke < 60; stroke++) {
    const [from, to] = [0, 1].map(() => ({ x: pick(24), y: pick(24) }))
    const area =
      stroke % 5
        ? Area.of(line(geometryOf(level), from, to))
        : Area.ofRect(stroke ? between(from, to) : bounds)
    const terrain = 1 + (stroke && pick(set.terrains.length))
    const { edits, missing } = paintTerrain(level, 'a', { tileset, set, terrain }, area, random)
    for (const run of edits) cells.setRun('a', run)
    expect(missing).toEqual([])
    expect([...area.cells()].every(({ x, y }) => wangAt(x, y).includes(terrain))).toBe(true)
    const seams = [...Area.ofRect({ ...bounds, width: 23, height: 23 }).cells()].filter(({ x, y }) => {
      const [here, right, below] = [wangAt(x, y), wangAt(x + 1, y), wangAt(x, y + 1)]
      return [0, 1, 2].some((i) => here[1 + i] !== right[7 - i] || here[3 + i] !== below[(9 - i) % 8])
    })
    expect(seams).toEqual([])
  }
}

test("after random strokes, the starter terrains' tiles agree along every edge", async () => {
  const [tileset] = (await template('topdown')).level.tilesets
  for (const set of tileset.wangSets) expectSeamless(tileset, set)
})

test.skipIf(!corpus)(
  "after random strokes, Tiled's desert and blob tiles agree along every edge",
  async () => {
    const [desert] = (await readLevelFile(corpusPath('tiled/mapeditor+tiled/examples/desert.tmx'))).level
      .tilesets
    expectSeamless(desert, desert.wangSets[0])
    const tsx = readFileSync(corpusPath('tiled/mapeditor+tiled/tests/wangtiles/wangblob.tsx'))
    const [blob] = (
      await read({
        'a.tmx':
          '<map width="1" height="1" tilewidth="1" tileheight="1"><tileset firstgid="1" source="b.tsx"/></map>',
        'b.tsx': tsx,
      })
    ).level.tilesets
    for (const set of blob.wangSets.slice(0, 2)) expectSeamless(blob, set)
  },
)

test('a transition that the set lacks is reported, and not guessed', async () => {
  const { level } = await template('topdown')
  const [tileset] = level.tilesets
  const set = {
    ...tileset.wangSets[0],
    tiles: tileset.wangSets[0].tiles.filter(({ wang }) => !wang.includes(2)),
  }
  const { edits, missing } = paintTerrain(
    level,
    'ground',
    { tileset, set, terrain: 2 },
    Area.of([{ x: 2, y: 2 }]),
    seeded(1),
  )
  expect([missing.length, [...edits]]).toEqual([9, []])
})
