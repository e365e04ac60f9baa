import { centreOf, type Geometry } from '../geometry/geometry.ts'
import { between, samePoint, type Point, type Rect } from '../level/rect.ts'
import { Area } from './area.ts'

/** Every cell from one to the other, with no gap. */
export function line(geometry: Geometry, from: Point, to: Point): Point[] {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) * (geometry.square ? 1 : 4)
  const [a, b] = geometry.square ? [from, to] : [centreOf(geometry, from), centreOf(geometry, to)]
  const cells = [from]
  for (let step = 1; step <= steps; step++) {
    const x = a.x + ((b.x - a.x) * step) / steps
    const y = a.y + ((b.y - a.y) * step) / steps
    // The nudge keeps a line that runs along an edge on one side of it.
    const cell = geometry.square
      ? { x: Math.floor(x + 0.5), y: Math.floor(y + 0.5) }
      : geometry.cellAt(x + 0.01, y + 0.02)
    if (!samePoint(cell, cells.at(-1))) cells.push(cell)
  }
  return cells
}

/** A shape that is symmetric from left to right. `inset` is how many cells each end of a row leaves out. */
function rows(box: Rect, filled: boolean, inset: (row: number) => number): Area {
  const area = new Area()
  const insetOf = (row: number) => (row < 0 || row >= box.height ? box.width : inset(row))
  for (let row = 0; row < box.height; row++) {
    const own = insetOf(row)
    const whole = box.width - 2 * own
    const edge = filled ? whole : Math.min(whole, Math.max(1, insetOf(row - 1) - own, insetOf(row + 1) - own))
    area.add(box.x + own, box.y + row, edge)
    area.add(box.x + box.width - own - edge, box.y + row, edge)
  }
  return area
}

export const rectangle = (from: Point, to: Point, filled: boolean): Area =>
  rows(between(from, to), filled, () => 0)

export function ellipse(from: Point, to: Point, filled: boolean): Area {
  const box = between(from, to)
  return rows(box, filled, (row) => {
    const reach = Math.sqrt(1 - ((2 * row + 1) / box.height - 1) ** 2)
    return Math.min(Math.round((box.width / 2) * (1 - reach)), (box.width - 1) >> 1)
  })
}
