import type { MapFields } from '../level/level.ts'
import { point, type Geometry } from './geometry.ts'

export function orthogonal({ tileWidth: width, tileHeight: height, renderOrder }: MapFields): Geometry {
  const leftwards = renderOrder.startsWith('left')
  const upwards = renderOrder.endsWith('up')
  return {
    width,
    height,
    outline: [point(0, 0), point(width, 0), point(width, height), point(0, height)],
    compact: true,
    square: true,
    sixfold: false,
    objectAnchor: 'bottomleft',
    origin: (x, y) => point(x * width, y * height),
    cellAt: (x, y) => point(Math.floor(x / width), Math.floor(y / height)),
    pixelRect: (cells) => ({
      x: cells.x * width,
      y: cells.y * height,
      width: cells.width * width,
      height: cells.height * height,
    }),
    cellRect(pixels) {
      const { x, y } = this.cellAt(pixels.x, pixels.y)
      const right = Math.ceil((pixels.x + pixels.width) / width)
      return { x, y, width: right - x, height: Math.ceil((pixels.y + pixels.height) / height) - y }
    },
    neighbours: (x, y) => [point(x, y - 1), point(x + 1, y), point(x, y + 1), point(x - 1, y)],
    shift: (cell, from, to) => point(cell.x + to.x - from.x, cell.y + to.y - from.y),
    inDrawOrder(cells, visit) {
      for (let row = 0; row < cells.height; row++) {
        const y = cells.y + (upwards ? cells.height - 1 - row : row)
        for (let i = 0; i < cells.width; i++) visit(cells.x + (leftwards ? cells.width - 1 - i : i), y)
      }
    },
    objectToPixel: (at) => at,
    pixelToObject: (at) => at,
  }
}
