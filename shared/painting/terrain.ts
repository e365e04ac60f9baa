import { cellReader, type CellEdit, type Run } from '../level/cells.ts'
import type { Level } from '../level/level.ts'
import { isWithin, type Point } from '../level/rect.ts'
import { tileCell, withoutFlags } from '../level/tile-cell.ts'
import type { Tileset, WangSet } from '../level/tileset.ts'
import { Area } from './area.ts'
import { picker, type Random } from './random.ts'
import { fadesOut, patternsOf, POINTS, turnedWang, type Pattern } from './wang.ts'

export interface TerrainBrush {
  tileset: Tileset
  set: WangSet
  /** 1 is the set's first terrain. 0 erases. */
  terrain: number
}

export interface TerrainResult {
  /** They can be read once. */
  edits: Iterable<Run>
  /** Cells that need a transition which the set has no tile for. They are left as they were. */
  missing: Point[]
}

/** A point that has changed this often is held, so that two cells cannot pass a change back and forth. */
const MOST_CHANGES = 3
/** How far from the stroke transitions may spread. */
const REACH = 6
const ROW = 2 ** 23
/** Cells, edges and corners share one lattice at twice the resolution. A cell is at odd coordinates. */
const centreKey = (x: number, y: number) => (2 * y + 1) * ROW + 2 * x + 1
const OFFSETS = POINTS.map(({ x, y }) => y * ROW + x)

/** Gives an area a terrain, then changes as little round it as makes every shared edge and corner agree. */
export function paintTerrain(
  level: Level,
  layer: string,
  brush: TerrainBrush,
  area: Area,
  random: Random,
): TerrainResult {
  const spread = solve(level, layer, brush, area, random, REACH)
  if (spread.missing.length === 0) return spread
  // In a set that lacks tiles, spreading can carry the gap outwards and make it larger.
  const close = solve(level, layer, brush, area, random, 1)
  return close.missing.length <= spread.missing.length ? close : spread
}

function solve(
  level: Level,
  layer: string,
  { tileset, set, terrain }: TerrainBrush,
  area: Area,
  random: Random,
  farthest: number,
): TerrainResult {
  const { patterns, exact, wangOf, distance, points, lone } = patternsOf(tileset, set)
  const read = cellReader(level.cells, layer)
  const inside = (x: number, y: number) => isWithin(level.bounds, x, y)
  const present = (x: number, y: number) => {
    const wang = wangOf.get(withoutFlags(read(x, y)))
    return wang && turnedWang(wang, read(x, y))
  }
  const decided = new Map<number, { terrain: number; changes: number }>()
  const queue = new Map<number, Point & { reach: number }>()
  const touch = (x: number, y: number, point: number, reach: number) => {
    const { x: dx, y: dy } = POINTS[point]!
    for (const at of [
      { x: x + dx, y },
      { x, y: y + dy },
      { x: x + dx, y: y + dy },
    ]) {
      const key = centreKey(at.x, at.y)
      if (inside(at.x, at.y) && !queue.has(key) && !interior.has(at.x, at.y)) queue.set(key, { ...at, reach })
    }
  }

  const isLone = (x: number, y: number) => lone !== undefined && withoutFlags(read(x, y)) === lone
  const joins = (x: number, y: number) =>
    area.has(x, y) || !inside(x, y) || isLone(x, y) || (present(x, y)?.includes(terrain) ?? false)
  // Only the rim of a large area needs working out. Inside it, every cell is the plain terrain.
  const plain = exact(POINTS.map(() => terrain))
  const interior = plain ? area.interior() : new Area()
  const painted = [...area.minus(interior).cells()].filter(({ x, y }) => inside(x, y))
  const held = { terrain, changes: Infinity }
  for (const { x, y } of painted) queue.set(centreKey(x, y), { x, y, reach: 0 })
  for (const { x, y } of painted) {
    // Paths and blobs reach only towards cells of the same terrain. A corner set covers the whole cell.
    const reached = points.filter((point) => {
      const { x: dx, y: dy } = POINTS[point]!
      return (
        set.type === 'corner' || !terrain || (joins(x + dx, y) && joins(x, y + dy) && joins(x + dx, y + dy))
      )
    })
    for (const point of reached.length || lone ? reached : [2]) {
      if (decided.has(centreKey(x, y) + OFFSETS[point]!)) continue
      decided.set(centreKey(x, y) + OFFSETS[point]!, held)
      touch(x, y, point, 1)
    }
  }

  // A terrain with no transition to nothing simply ends where the set's tiles do.
  const fades = fadesOut(tileset, set, terrain)
  const chosen = new Map<number, CellEdit>()
  const missing = new Map<number, Point>()
  const wanted = Array.from(POINTS, () => 0)
  const cost = (centre: number, { wang }: Pattern, reach: number) =>
    points.reduce((sum, point) => {
      if (wang[point] === wanted[point]) return sum
      const changes = decided.get(centre + OFFSETS[point]!)?.changes ?? 0
      if (changes >= MOST_CHANGES || reach >= farthest) return Infinity
      return sum + distance(wanted[point]!, wang[point]!) * 8 ** changes
    }, 0)

  for (const [centre, { x, y, reach }] of queue) {
    const now = present(x, y)
    if (!now && !fades && !area.has(x, y)) continue
    for (const point of points)
      wanted[point] = decided.get(centre + OFFSETS[point]!)?.terrain ?? now?.[point] ?? 0
    let best = exact(wanted)
    if (!best) {
      let least = Infinity
      for (const pattern of patterns) {
        const price = cost(centre, pattern, reach)
        if (price < least) [least, best] = [price, pattern]
      }
    }
    missing.delete(centre)
    chosen.delete(centre)
    if (!best) missing.set(centre, { x, y })
    else {
      const { wang, tiles } = best
      for (const point of points.filter((point) => wang[point] !== wanted[point])) {
        const key = centre + OFFSETS[point]!
        decided.set(key, { terrain: wang[point]!, changes: (decided.get(key)?.changes ?? 0) + 1 })
        touch(x, y, point, reach + 1)
      }
      const blank = !wang.some(Boolean)
      const stroke = area.has(x, y)
      const unchanged = now ? points.every((point) => now[point] === wang[point]) : blank
      if (blank && (stroke || !unchanged)) {
        chosen.set(centre, { x, y, value: (stroke && !terrain ? 0 : lone) ?? 0 })
      } else if (!unchanged) {
        const { id } = picker(tiles, ({ weight }) => weight)(random)!
        chosen.set(centre, { x, y, value: tileCell(tileset.slot, id) })
      }
    }
    queue.delete(centre)
  }
  const plainCells = plain?.tiles.map(({ id }) => tileCell(tileset.slot, id)) ?? []
  function* edits(): Generator<Run> {
    for (const edit of chosen.values()) yield { ...edit, length: 1 }
    if (!terrain || plainCells.length === 1) return yield* interior.runs(terrain && plainCells[0]!)
    const pick = picker(plain?.tiles ?? [], ({ weight }) => weight)
    for (const { x, y } of interior.cells()) {
      if (!plainCells.includes(read(x, y)))
        yield {
          x,
          y,
          length: 1,
          value: tileCell(tileset.slot, pick(random)!.id),
        }
    }
  }
  return { edits: edits(), missing: [...missing.values()] }
}
