import { centreOf } from '../geometry/geometry.ts'
import { geometryOf } from '../geometry/orientations.ts'
import type { Level } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import type { Point } from '../level/rect.ts'
import { encloses, shapeOf } from './object-shape.ts'

/** The pixel in the middle of an object as it is drawn. */
export function middleOfObject(level: Level, object: LevelObject): Point {
  const { box } = shapeOf(level, object)
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 }
}

/** The cell that an object stands on: the one under its middle. */
export function cellOfObject(level: Level, object: LevelObject): Point {
  const { x, y } = middleOfObject(level, object)
  return geometryOf(level).cellAt(x, y)
}

/** Whether the object also covers the centre of a cell next to the one that it stands on. */
export function coversSeveralCells(level: Level, object: LevelObject): boolean {
  const geometry = geometryOf(level)
  const { outline } = shapeOf(level, object)
  const own = cellOfObject(level, object)
  return geometry.neighbours(own.x, own.y).some((cell) => encloses(outline, centreOf(geometry, cell)))
}
