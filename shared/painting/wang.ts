import { point } from '../geometry/geometry.ts'
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, tileCell } from '../level/tile-cell.ts'
import { tileOf, type Tileset, type WangSet } from '../level/tileset.ts'

/** From a cell to its edges and corners, clockwise from the top edge. */
export const POINTS = [
  point(0, -1),
  point(1, -1),
  point(1, 0),
  point(1, 1),
  point(0, 1),
  point(-1, 1),
  point(-1, 0),
  point(-1, -1),
]

export const pointsOf = (type: WangSet['type']): number[] =>
  [...POINTS.keys()].filter((index) => type === 'mixed' || index % 2 === (type === 'corner' ? 1 : 0))

/** One arrangement of terrains, and the tiles that show it. */
export interface Pattern {
  wang: readonly number[]
  tiles: { id: number; weight: number }[]
}

/** The terrains of a tile as a flipped cell shows them. */
export function turnedWang(wang: readonly number[], cell: number): readonly number[] {
  const mirror = (from: readonly number[], flag: number, axis: number) =>
    cell & flag ? from.map((_, index) => from[(axis + 8 - index) % 8]!) : from
  return mirror(mirror(mirror(wang, FLIP_DIAGONAL, 6), FLIP_X, 0), FLIP_Y, 4)
}

/** The distance between terrains that no chain of transitions joins. */
const APART = 16

function index(tileset: Tileset, set: WangSet) {
  const points = pointsOf(set.type)
  const name = (wang: readonly number[]) => String.fromCharCode(...points.map((at) => wang[at]!))
  const empty: Pattern = { wang: POINTS.map(() => 0), tiles: [] }
  const byName = new Map([[name(empty.wang), empty]])
  const wangOf = new Map<number, readonly number[]>()
  const meets = new Map<number, Set<number>>()
  for (const tile of set.tiles) {
    const wang = tile.wang.map((terrain, at) => (points.includes(at) ? terrain : 0))
    const pattern = byName.get(name(wang)) ?? { wang, tiles: [] }
    const weight = points.reduce(
      (product, at) => product * (set.terrains[wang[at]! - 1]?.probability ?? 1),
      tileOf(tileset, tile.id)?.probability ?? 1,
    )
    byName.set(name(wang), pattern)
    pattern.tiles.push({ id: tile.id, weight })
    wangOf.set(tileCell(tileset.slot, tile.id), wang)
    for (const a of points)
      for (const b of points) meets.set(wang[a]!, (meets.get(wang[a]!) ?? new Set()).add(wang[b]!))
  }
  const distances = new Map<number, Map<number, number>>()
  for (const from of meets.keys()) {
    const steps = new Map([[from, 0]])
    for (const [at, far] of steps)
      for (const next of meets.get(at)!) if (!steps.has(next)) steps.set(next, far + 1)
    distances.set(from, steps)
  }
  const [loneTile] = empty.tiles
  return {
    points,
    wangOf,
    patterns: [...byName.values()],
    exact: (wang: readonly number[]) => byName.get(name(wang)),
    /** How many transitions lie between two terrains. */
    distance: (from: number, to: number) => distances.get(from)?.get(to) ?? APART,
    /** In a path or blob set, the tile for a cell that joins no other. */
    lone: loneTile && set.type !== 'corner' ? tileCell(tileset.slot, loneTile.id) : undefined,
  }
}

const indexes = new WeakMap<WangSet, ReturnType<typeof index>>()

export function patternsOf(tileset: Tileset, set: WangSet) {
  if (!indexes.has(set)) indexes.set(set, index(tileset, set))
  return indexes.get(set)!
}

/** Whether the set has tiles that lead from a terrain to nothing. */
export const fadesOut = (tileset: Tileset, set: WangSet, terrain: number): boolean =>
  terrain === 0 || patternsOf(tileset, set).distance(terrain, 0) < APART
