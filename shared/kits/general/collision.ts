import { shapeOf } from '../../drawing/object-shape.ts'
import { tileBox } from '../../drawing/tiles.ts'
import { geometryOf } from '../../geometry/orientations.ts'
import { makeLevel, tilesetAt, type Level } from '../../level/level.ts'
import type { Point } from '../../level/rect.ts'
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, slotOf, tileIdOf } from '../../level/tile-cell.ts'
import { tileArt, tileOf } from '../../level/tileset.ts'

/** Collision shapes are in the pixels of their tile, whatever the map's grid. */
export const FLAT: Level = makeLevel({})

/** The collision shapes of the tile in a cell, in map pixels, flipped as the tile is. */
export function collisionOutlines(level: Level, cell: number, { x, y }: Point): Point[][] {
  const tileset = cell ? tilesetAt(level, slotOf(cell)) : undefined
  const shapes = tileset && tileOf(tileset, tileIdOf(cell))?.collision
  const rect = shapes?.length && tileArt(tileset!, tileIdOf(cell))?.rect
  if (!rect) return []
  const geometry = geometryOf(level)
  const origin = geometry.origin(x, y)
  const box = tileBox(level, cell, { rect, tileset: tileset! }, origin.x, origin.y + geometry.height)
  return shapes.map((shape) =>
    shapeOf(FLAT, shape).outline.map((at) => {
      const [u, v] =
        cell & FLIP_DIAGONAL
          ? [at.y / rect.height, at.x / rect.width]
          : [at.x / rect.width, at.y / rect.height]
      return {
        x: box.x + (cell & FLIP_X ? 1 - u : u) * box.width,
        y: box.y + (cell & FLIP_Y ? 1 - v : v) * box.height,
      }
    }),
  )
}
