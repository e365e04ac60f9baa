import type { Geometry } from '../geometry/geometry.ts'
import { cellReader, eachPainted } from '../level/cells.ts'
import type { Level } from '../level/level.ts'
import { contains, type Point, type Rect } from '../level/rect.ts'
import { Area } from './area.ts'

/** The cells with the value of `start` that can be reached from it without leaving `limit`. `kindOf` makes values equal. */
export function flood(
  level: Level,
  geometry: Geometry,
  layer: string,
  start: Point,
  limit: Rect,
  kindOf?: (cell: number) => unknown,
): Area {
  const cells = cellReader(level.cells, layer)
  const read = kindOf ? (x: number, y: number) => kindOf(cells(x, y)) : cells
  const wanted = read(start.x, start.y)
  const area = new Area()
  const matches = (x: number, y: number) => read(x, y) === wanted && contains(limit, x, y)
  const seeds = [start]
  for (let seed = seeds.pop(); seed; seed = seeds.pop()) {
    const { y } = seed
    if (area.has(seed.x, y) || !matches(seed.x, y)) continue
    let [left, right] = [seed.x, seed.x]
    while (geometry.compact && matches(left - 1, y)) left--
    while (geometry.compact && matches(right + 1, y)) right++
    area.add(left, y, right - left + 1)
    seeds.push(...geometry.neighbours(left, y))
    if (right === left) continue
    seeds.push(...geometry.neighbours(right, y))
    for (const row of [y - 1, y + 1]) {
      for (let x = left + 1, inside = false; x < right; x++) {
        const match = matches(x, row)
        if (match && !inside) seeds.push({ x, y: row })
        inside = match
      }
    }
  }
  return area
}

/** Every cell of a layer with one value. Empty cells are looked for inside `limit` only. */
export function sameValue(level: Level, layer: string, value: number, limit: Rect): Area {
  const area = new Area()
  eachPainted(level, layer, (x, y, cell) => {
    if (cell === value || value === 0) area.add(x, y)
  })
  return value === 0 ? Area.ofRect(limit).minus(area) : area
}
