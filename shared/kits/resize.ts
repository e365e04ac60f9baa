import { staggerFrom } from '../geometry/stagger.ts'
import { extentOf } from '../level/extent.ts'
import type { Level } from '../level/level.ts'
import { intersect, type Point, type Rect } from '../level/rect.ts'
import { kitOf } from './kits.ts'

/**
 * The bounds after a resize. `anchor` is the place that stays, from 0 to 1 across and down. Where the kit's file
 * fixes the stagger, the bounds start one line from there if they must, on the side that keeps more of the map.
 */
export function resizedBounds(level: Level, size: Pick<Rect, 'width' | 'height'>, anchor: Point): Rect {
  const from = extentOf(level)
  const anchored = {
    x: from.x + Math.trunc((from.width - size.width) * anchor.x),
    y: from.y + Math.trunc((from.height - size.height) * anchor.y),
    ...size,
  }
  const { grid } = kitOf(level)
  const axis = level.staggerAxis
  const isFixed = grid?.orientation === level.orientation && grid.staggerAxis === axis
  if (!isFixed || staggerFrom(level, anchored) === grid.staggerIndex) return anchored
  const shifted = (by: number): Rect => ({ ...anchored, [axis]: anchored[axis] + by })
  const kept = (bounds: Rect) => {
    const { width = 0, height = 0 } = intersect(from, bounds) ?? {}
    return width * height
  }
  return kept(shifted(-1)) > kept(shifted(1)) ? shifted(-1) : shifted(1)
}
