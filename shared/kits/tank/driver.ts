import type { Point } from '../../level/rect.ts'
import { ahead, CELL, chance, PART, partAt, PARTS, type Game, type Input, type Tank } from './game.ts'
import { BASE, BASE_CELL, BRICK, SIDE, STEEL, STEPS, WATER } from './terrain.ts'

const BRICK_COST = 4

export const cellOf = ({ x, y }: Point): Point => ({ x: Math.round(x / CELL), y: Math.round(y / CELL) })

function costOf({ parts }: Game, cell: number): number {
  const first = Math.floor(cell / SIDE) * 2 * PARTS + (cell % SIDE) * 2
  if (parts[first] === STEEL || parts[first] === WATER) return Infinity
  return [0, 1, PARTS, PARTS + 1].some((by) => parts[first + by] === BRICK) ? BRICK_COST : 1
}

const pointOf = (cell: number): Point => ({ x: cell % SIDE, y: Math.floor(cell / SIDE) })

/** For each cell, its neighbour each way, or -1 at an edge. */
const NEIGHBOURS = Array.from({ length: SIDE * SIDE }, (_, cell) =>
  STEPS.map((_step, facing) => ahead(pointOf(cell), facing, 1)).map(({ x, y }) =>
    Math.min(x, y) < 0 || Math.max(x, y) >= SIDE ? -1 : y * SIDE + x,
  ),
)

/** Which way to go from one cell to reach another soonest, shooting through brick where that is quicker. */
export function wayTo(
  game: Game,
  from: Point,
  to: Point,
  avoid = (_cell: Point) => false,
): number | undefined {
  const costs = NEIGHBOURS.map((_, cell) => (avoid(pointOf(cell)) ? Infinity : costOf(game, cell)))
  const best = costs.map(() => Infinity)
  const queue = [to.y * SIDE + to.x]
  best[queue[0]!] = 0
  for (const cell of queue) {
    for (const next of NEIGHBOURS[cell]!) {
      if (next < 0 || best[cell]! + costs[next]! >= best[next]!) continue
      best[next] = best[cell]! + costs[next]!
      queue.push(next)
    }
  }
  const left = NEIGHBOURS[from.y * SIDE + from.x]!.map((next) => best[next] ?? Infinity)
  return Math.min(...left) < Infinity ? left.indexOf(Math.min(...left)) : undefined
}

/** The first thing that a shot from a tank would meet, and how far away it is. */
export function inSight(game: Game, tank: Tank, facing: number): { what: Tank | number; far: number } {
  for (let far = PART + 4; ; far += 4) {
    const { x, y } = ahead({ x: tank.x + PART, y: tank.y + PART }, facing, far)
    const other = game.tanks.find(
      (one) => one !== tank && Math.abs(one.x + PART - x) < PART && Math.abs(one.y + PART - y) < PART,
    )
    const side = STEPS[(facing + 1) % 4]!
    const code = [-1, 1]
      .map((by) => partAt(game, x + side.x * by, y + side.y * by))
      .find((part) => part === BRICK || part === STEEL || part === BASE)
    if (other ?? code) return { what: other ?? code!, far }
  }
}

/** An enemy chooses at each cell: mostly towards the base or a player, and sometimes anywhere. */
export function drive(game: Game, tank: Tank): Input {
  const { what, far } = inSight(game, tank, tank.facing)
  const prey = what === BASE || (typeof what === 'object' && what.seat !== undefined)
  const blocked =
    far <= PART + 4 ||
    partAt(game, ahead(tank, tank.facing, PART + 1).x + PART, ahead(tank, tank.facing, PART + 1).y + PART) ===
      WATER
  // Nobody takes the base with a lucky shot from across the board.
  const target = cellOf(ahead(tank, tank.facing, far))
  const unfair =
    far > 4 * CELL &&
    typeof what === 'number' &&
    Math.abs(target.x - BASE_CELL.x) <= 1 &&
    target.y >= BASE_CELL.y - 1
  const fire = !unfair && chance(game) < (prey ? 0.012 : what === BRICK && blocked ? 0.01 : 0.003)
  const atCell = tank.x % CELL === 0 && tank.y % CELL === 0
  if (blocked ? chance(game) > (what === BRICK ? 0.008 : 0.05) : !atCell) return { move: tank.facing, fire }
  const player = tank.id % 3 === 0 ? game.tanks.find(({ seat }) => seat !== undefined) : undefined
  const roaming = (blocked && what !== BRICK && chance(game) < 0.5) || chance(game) < 0.5
  const wander = chance(game) < 0.5 && !blocked ? tank.facing : Math.floor(chance(game) * 4)
  return {
    move: roaming ? wander : (wayTo(game, cellOf(tank), player ? cellOf(player) : BASE_CELL) ?? wander),
    fire,
  }
}
