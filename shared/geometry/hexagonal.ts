import type { MapFields } from '../level/level.ts'
import { grow, type Point, type Rect } from '../level/rect.ts'
import { point, type Geometry } from './geometry.ts'

/**
 * Every other line of cells is shifted by half a cell. The arithmetic is written for shifted rows, with `u`
 * along a line and `v` across the lines; for shifted columns the axes are swapped on the way in and out.
 */
export function hexagonal(map: MapFields): Geometry {
  const columns = map.staggerAxis === 'x'
  const swap = (a: number, b: number): Point => (columns ? point(b, a) : point(a, b))
  const swapRect = ({ x, y, width, height }: Rect): Rect =>
    columns ? { x: y, y: x, width: height, height: width } : { x, y, width, height }
  const width = Math.max(2, map.tileWidth & ~1)
  const height = Math.max(2, map.tileHeight & ~1)
  const { x: along, y: across } = swap(width, height)
  const slope = Math.max(0, Math.trunc((across - map.hexSide) / 2))
  const pitch = slope + map.hexSide
  const half = along / 2
  const shifted = (v: number) => (v & 1) ^ (map.staggerIndex === 'even' ? 1 : 0)
  const corners = [
    [half, 0],
    [along, slope],
    [along, pitch],
    [half, across],
    [0, pitch],
    [0, slope],
  ] as const

  return {
    width,
    height,
    outline: corners.map(([u, v]) => swap(u, v)),
    compact: true,
    square: false,
    sixfold: true,
    objectAnchor: 'bottomleft',
    origin(x, y) {
      const { x: u, y: v } = swap(x, y)
      return swap(u * along + shifted(v) * half, v * pitch)
    },
    cellAt(x, y) {
      const at = swap(x, y)
      const place = (v: number) => (at.x - shifted(v) * half) / along
      let v = Math.floor(at.y / pitch)
      const fromMiddle = Math.abs(place(v) - Math.floor(place(v)) - 0.5) * 2
      if (at.y - v * pitch < slope * fromMiddle) v--
      return swap(Math.floor(place(v)), v)
    },
    pixelRect(cells) {
      const { x: u, y: v, width: length, height: lines } = swapRect(cells)
      return swapRect({
        x: u * along + (lines > 1 ? 0 : shifted(v) * half),
        y: v * pitch,
        width: length * along + (lines > 1 ? half : 0),
        height: lines * pitch + slope,
      })
    },
    cellRect(pixels) {
      const box = swapRect(pixels)
      const from = point(Math.floor(box.x / along), Math.floor(box.y / pitch))
      const size = { width: Math.ceil(box.width / along), height: Math.ceil(box.height / pitch) }
      return swapRect(grow({ ...from, ...size }, 1))
    },
    neighbours(x, y) {
      const { x: u, y: v } = swap(x, y)
      const left = u - 1 + shifted(v)
      const slanted = [swap(left, v - 1), swap(left + 1, v - 1), swap(left, v + 1), swap(left + 1, v + 1)]
      return [...slanted, swap(u - 1, v), swap(u + 1, v)]
    },
    shift(cell, from, to) {
      const [a, b, c] = [swap(cell.x, cell.y), swap(from.x, from.y), swap(to.x, to.y)]
      const v = a.y + c.y - b.y
      return swap(a.x + c.x - b.x + (shifted(a.y) + shifted(c.y) - shifted(b.y) - shifted(v)) / 2, v)
    },
    inDrawOrder(cells, visit) {
      const right = cells.x + cells.width
      for (let y = cells.y; y < cells.y + cells.height; y++) {
        if (!columns) for (let x = cells.x; x < right; x++) visit(x, y)
        else
          for (const lower of [0, 1])
            for (let x = cells.x + (shifted(cells.x) ^ lower); x < right; x += 2) visit(x, y)
      }
    },
    objectToPixel: (at) => at,
    pixelToObject: (at) => at,
  }
}
