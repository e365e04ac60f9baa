import { centreOf } from '../../shared/geometry/geometry.ts'
import { extentOf } from '../../shared/level/extent.ts'
import { contains, grow, type Point } from '../../shared/level/rect.ts'
import type { Camera } from './camera.ts'
import type { LevelContext } from './contexts.ts'

type CameraContext = LevelContext & { readonly camera: Camera }

export function fitMap({ camera, geometry, level }: CameraContext): void {
  camera.fit(geometry.pixelRect(level.bounds ?? grow(extentOf(level), 4)))
}

/** Brings a cell to the middle of the window, unless it is in plain sight already. */
export function reveal({ camera, geometry }: CameraContext, cell: Point, always = false): void {
  const centre = centreOf(geometry, cell)
  const small = geometry.width * camera.zoom < 8
  if (always || small || !contains(grow(camera.seen, -geometry.height / 2), centre.x, centre.y))
    camera.look(centre, small ? 32 / geometry.width : camera.zoom)
}
