import type { MapFields } from '../level/level.ts'
import type { Geometry } from './geometry.ts'
import { hexagonal } from './hexagonal.ts'

/** Diamonds: hexagons whose two straight sides have no length. */
export function staggered(map: MapFields): Geometry {
  const hexagons = hexagonal({ ...map, hexSide: 0 })
  return {
    ...hexagons,
    outline: hexagons.outline.filter((_, corner) => corner !== 2 && corner !== 5),
    compact: false,
    sixfold: false,
    neighbours: (x, y) => hexagons.neighbours(x, y).slice(0, 4),
  }
}
