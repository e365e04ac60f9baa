import type { Point } from '../../level/rect.ts'

export const SIDE = 13
export const EMPTY = 0
export const BRICK = 1
export const STEEL = 2
export const GRASS = 3
export const WATER = 4
export const ICE = 5
export const BASE = 9

export const BASE_CELL: Point = { x: 6, y: 12 }
export const PLAYER_SPAWN: Point = { x: 4, y: 12 }
export const SECOND_SPAWN: Point = { x: 8, y: 12 }
export const ENEMY_SPAWNS: readonly Point[] = [0, 6, 12].map((x) => ({ x, y: 0 }))

/** Up, right, down, left. */
export const STEPS: readonly Point[] = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
]
