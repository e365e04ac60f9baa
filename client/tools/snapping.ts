import { middleOfObject } from '../../shared/drawing/object-cells.ts'
import { centreOf } from '../../shared/geometry/geometry.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { distance, type Point } from '../../shared/level/rect.ts'
import type { ToolContext } from '../state/contexts.ts'
import type { Pointer } from './tool.ts'

/** Ctrl turns snapping round. */
type Keys = Pick<Pointer, 'ctrl'>

const isSnapping = ({ user }: ToolContext, { ctrl }: Keys): boolean => user.snap !== ctrl

const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) })

/** Where a vertex or a corner goes: with snapping, to the nearest corner of a cell, or centre on a staggered grid. */
export function snapped(map: ToolContext, pixel: Point, keys: Keys): Point {
  if (!isSnapping(map, keys)) return rounded(pixel)
  const { geometry, kit } = map
  const cell = geometry.cellAt(pixel.x, pixel.y)
  const origin = geometry.origin(cell.x, cell.y)
  const corners = geometry.outline.map(({ x, y }) => ({ x: origin.x + x, y: origin.y + y }))
  const places = [
    ...(kit.objectsOnCells ? [] : corners),
    ...(geometry.square ? [] : [centreOf(geometry, cell)]),
  ]
  return places.reduce((best, place) => (distance(place, pixel) < distance(best, pixel) ? place : best))
}

/** The position that puts an object's middle on a pixel or, with snapping, on the centre of that pixel's cell. */
export function centredOn(map: ToolContext, object: LevelObject, pixel: Point, keys: Keys): Point {
  const { geometry, level } = map
  const to = isSnapping(map, keys) ? centreOf(geometry, geometry.cellAt(pixel.x, pixel.y)) : rounded(pixel)
  const [origin, middle] = [geometry.objectToPixel(object), middleOfObject(level, object)]
  return geometry.pixelToObject({ x: origin.x + to.x - middle.x, y: origin.y + to.y - middle.y })
}

/**
 * Where an object goes when it is put down on a pixel. On a staggered grid a corner belongs to no one cell, so there
 * it is the object's middle that goes to the pixel.
 */
export const placedAt = (map: ToolContext, object: LevelObject, pixel: Point, keys: Keys): Point =>
  map.geometry.square
    ? map.geometry.pixelToObject(snapped(map, pixel, keys))
    : centredOn(map, object, pixel, keys)

/** Where an object goes when it is dragged by some pixels. */
export function draggedBy(map: ToolContext, object: LevelObject, by: Point, keys: Keys): Point {
  const { geometry, level } = map
  const byMiddle = !geometry.square && isSnapping(map, keys)
  const from = byMiddle ? middleOfObject(level, object) : geometry.objectToPixel(object)
  const to = { x: from.x + by.x, y: from.y + by.y }
  return byMiddle ? centredOn(map, object, to, keys) : geometry.pixelToObject(snapped(map, to, keys))
}
