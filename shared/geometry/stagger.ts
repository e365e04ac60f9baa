import type { MapFields } from '../level/level.ts'
import type { Point } from '../level/rect.ts'
import { geometryOf } from './orientations.ts'

/**
 * Whether counting cells from `corner` makes the other rows or columns the shifted ones. A file that has neither
 * an origin nor a `staggerIndex` then gives every cell other neighbours.
 */
export const swapsStagger = (map: MapFields, corner: Point): boolean =>
  !geometryOf(map).square && (corner[map.staggerAxis] & 1) === 1

/** The lines that are shifted, when cells are counted from `corner`. */
export const staggerFrom = (map: MapFields, corner: Point): MapFields['staggerIndex'] =>
  swapsStagger(map, corner) === (map.staggerIndex === 'odd') ? 'even' : 'odd'
