import type { MapFields } from '../level/level.ts'
import type { Geometry } from './geometry.ts'
import { hexagonal } from './hexagonal.ts'
import { isometric } from './isometric.ts'
import { orthogonal } from './orthogonal.ts'
import { staggered } from './staggered.ts'

const orientations = { orthogonal, isometric, staggered, hexagonal }
const made = new WeakMap<MapFields, Geometry>()

export function geometryOf(map: MapFields): Geometry {
  let geometry = made.get(map)
  if (!geometry) made.set(map, (geometry = orientations[map.orientation](map)))
  return geometry
}
