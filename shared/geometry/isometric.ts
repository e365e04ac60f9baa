import type { MapFields } from '../level/level.ts'
import { boxAround, cornersOf } from '../level/rect.ts'
import { point, type Geometry } from './geometry.ts'
import { orthogonal } from './orthogonal.ts'

/** The top corner of cell (0, 0) is at pixel (0, 0). */
export function isometric(map: MapFields): Geometry {
  const { tileWidth: width, tileHeight: height } = map
  const project = (x: number, y: number) => point(((x - y) * width) / 2, ((x + y) * height) / 2)
  const unproject = (x: number, y: number) => point(y / height + x / width, y / height - x / width)
  return {
    ...orthogonal(map),
    outline: [point(width / 2, 0), point(width, height / 2), point(width / 2, height), point(0, height / 2)],
    objectAnchor: 'bottom',
    origin: (x, y) => point(((x - y - 1) * width) / 2, ((x + y) * height) / 2),
    cellAt: (x, y) => point(Math.floor(y / height + x / width), Math.floor(y / height - x / width)),
    pixelRect: (cells) => boxAround(cornersOf(cells).map(({ x, y }) => project(x, y))),
    cellRect(pixels) {
      const box = boxAround(cornersOf(pixels).map(({ x, y }) => this.cellAt(x, y)))
      return { ...box, width: box.width + 1, height: box.height + 1 }
    },
    inDrawOrder(cells, visit) {
      for (let depth = 0; depth < cells.width + cells.height - 1; depth++) {
        const last = Math.min(depth, cells.width - 1)
        for (let i = Math.max(0, depth - cells.height + 1); i <= last; i++)
          visit(cells.x + i, cells.y + depth - i)
      }
    },
    objectToPixel: ({ x, y }) => project(x / height, y / height),
    pixelToObject(at) {
      const { x, y } = unproject(at.x, at.y)
      return point(x * height, y * height)
    },
  }
}
