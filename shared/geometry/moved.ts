import { CellGrid, chunkRect, readRect } from '../level/cells.ts'
import { extentOf, mapLayers } from '../level/extent.ts'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import { intersect, type Point, type Rect } from '../level/rect.ts'
import { geometryOf } from './orientations.ts'

/** A bounded copy whose first cell is at `corner`, for formats that know no other origin. It looks the same. */
export function movedTo(level: Level, corner: Point = { x: 0, y: 0 }): Level & { bounds: Rect } {
  const from = extentOf(level)
  const bounds = { ...from, ...corner }
  if (from.x === corner.x && from.y === corner.y && level.bounds) return { ...level, bounds }
  enforce('side', Math.max(from.width, from.height))
  const cells = new CellGrid()
  for (const { id } of cellLayers(level)) {
    for (const key of level.cells.keys(id)) {
      const part = intersect(from, chunkRect(key))
      if (!part) continue
      const to = { ...part, x: part.x - from.x + corner.x, y: part.y - from.y + corner.y }
      cells.writeRect(id, to, readRect(level.cells, id, part))
    }
  }
  const lines = level.staggerAxis === 'x' ? from.x - corner.x : from.y - corner.y
  const flipped = level.staggerIndex === 'odd' ? 'even' : 'odd'
  const moved = { ...level, bounds, cells, staggerIndex: lines & 1 ? flipped : level.staggerIndex } as const
  const geometry = geometryOf(level)
  const [was, now] = [geometry.origin(from.x, from.y), geometryOf(moved).origin(corner.x, corner.y)]
  const by = geometry.pixelToObject({ x: now.x - was.x, y: now.y - was.y })
  const layers = mapLayers(level.layers, (layer) =>
    layer.type === 'object'
      ? { ...layer, objects: layer.objects.map((at) => ({ ...at, x: at.x + by.x, y: at.y + by.y })) }
      : layer,
  )
  return { ...moved, layers }
}
