import { point } from '../geometry/geometry.ts'
import { geometryOf } from '../geometry/orientations.ts'
import { tilesetAt, type Level } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import { boxAround, cornersOf, type Point, type Rect } from '../level/rect.ts'
import { slotOf, tileIdOf } from '../level/tile-cell.ts'
import { tileArt } from '../level/tileset.ts'

const ROUND_STEPS = 32

export function rotate({ x, y }: Point, degrees: number): Point {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
  return point(x * cos - y * sin, x * sin + y * cos)
}

/** Tiles and text stand upright on the screen. Other shapes lie on the ground, and slant with the grid. */
const isUpright = ({ shape }: LevelObject) => shape === 'tile' || shape === 'text'

/** The object's box, relative to its position and before it is turned. */
export function localBox(level: Level, object: LevelObject): Rect {
  const { width, height, points, tile } = object
  if (points?.length) return boxAround(points)
  const tileset = tile ? tilesetAt(level, slotOf(tile)) : undefined
  if (!tile || !tileset) return { x: 0, y: object.shape === 'tile' ? -height : 0, width, height }
  const art = tileArt(tileset, tileIdOf(tile))?.rect ?? {
    width: tileset.tileWidth,
    height: tileset.tileHeight,
  }
  const size = { width: width || art.width, height: height || art.height }
  const anchor =
    tileset.objectAlignment === 'unspecified' ? geometryOf(level).objectAnchor : tileset.objectAlignment
  const across = anchor.endsWith('left') ? 0 : anchor.endsWith('right') ? 1 : 0.5
  const down = anchor.startsWith('top') ? 0 : anchor.startsWith('bottom') ? 1 : 0.5
  return {
    x: (tileset.offsetX / art.width - across) * size.width,
    y: (tileset.offsetY / art.height - down) * size.height,
    ...size,
  }
}

export function localToPixel(level: Level, object: LevelObject, local: Point): Point {
  const geometry = geometryOf(level)
  const origin = geometry.objectToPixel(object)
  const flat = isUpright(object) ? local : geometry.objectToPixel(local)
  const { x, y } = object.rotation ? rotate(flat, object.rotation) : flat
  return point(origin.x + x, origin.y + y)
}

export function pixelToLocal(level: Level, object: LevelObject, pixel: Point): Point {
  const geometry = geometryOf(level)
  const origin = geometry.objectToPixel(object)
  const flat = rotate(point(pixel.x - origin.x, pixel.y - origin.y), -object.rotation)
  return isUpright(object) ? flat : geometry.pixelToObject(flat)
}

/** Its corners or vertices, relative to its position. */
export function localOutline(object: LevelObject, box: Rect): Point[] {
  const { shape, width, height, points } = object
  if (shape === 'point') return [point(0, 0)]
  if (points?.length) return points
  if (shape !== 'ellipse' && shape !== 'capsule') return cornersOf(box)
  const radius = Math.min(width, height) / 2
  const [across, down] = shape === 'ellipse' ? [width / 2, height / 2] : [radius, radius]
  return Array.from({ length: ROUND_STEPS }, (_, step) => {
    const { x, y } = rotate(point(1, 0), ((step + 0.5) * 360) / ROUND_STEPS)
    return point((x > 0 ? width - across : across) + x * across, (y > 0 ? height - down : down) + y * down)
  })
}

/** Not the level itself, which a cache would keep alive with all its objects. */
type Grid = Pick<Level, 'tilesets' | 'orientation' | 'tileWidth' | 'tileHeight'>

/** Whether an object has the same shape in both. */
export const shapesAlike = (a: Grid, b: Grid): boolean =>
  a.tilesets === b.tilesets &&
  a.orientation === b.orientation &&
  a.tileWidth === b.tileWidth &&
  a.tileHeight === b.tileHeight

const shapes = new WeakMap<LevelObject, { of: Grid; outline: Point[]; box: Rect }>()

/** The object in pixels, without its layer's offset. */
export function shapeOf(level: Level, object: LevelObject): { outline: Point[]; box: Rect } {
  const known = shapes.get(object)
  if (known && shapesAlike(known.of, level)) return known
  const outline = localOutline(object, localBox(level, object)).map((at) => localToPixel(level, object, at))
  const { tilesets, orientation, tileWidth, tileHeight } = level
  const shape = { of: { tilesets, orientation, tileWidth, tileHeight }, outline, box: boxAround(outline) }
  shapes.set(object, shape)
  return shape
}

export function encloses(outline: readonly Point[], { x, y }: Point): boolean {
  let inside = false
  outline.forEach((a, i) => {
    const b = outline.at(i - 1)!
    if (a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y)) inside = !inside
  })
  return inside
}

export function distanceToSegment(at: Point, a: Point, b: Point): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y]
  const along = Math.max(0, Math.min(1, ((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy) || 0))
  return Math.hypot(at.x - a.x - along * dx, at.y - a.y - along * dy)
}

/** Whether a pixel is on the object, or within `slack` of its outline. */
export function hits(level: Level, object: LevelObject, at: Point, slack: number): boolean {
  const { outline, box } = shapeOf(level, object)
  if (at.x < box.x - slack || at.x > box.x + box.width + slack) return false
  if (at.y < box.y - slack || at.y > box.y + box.height + slack) return false
  const open = object.shape === 'polyline'
  if (!open && encloses(outline, at)) return true
  return outline.some((a, i) => (i > 0 || !open) && distanceToSegment(at, a, outline.at(i - 1)!) <= slack)
}
