import type { Point } from '../../level/rect.ts'
import { ahead, CELL, chance, PART, partAt, type Game, type Input, type Tank } from './game.ts'
import { BASE, BASE_CELL, BRICK, SIDE, STEEL, STEPS, WATER } from './terrain.ts'

const BRICK_COST = 4

export const cellOf = ({ x, y }: Point): Point => ({ x: Math.round(x / CELL), y: Math.round(y / CELL) })

function costOf(game: Game, { x, y }: Point): number {
  const codes = [0, PART].flatMap((dy) => [0, PART].map((dx) => partAt(game, x * CELL + dx, y * CELL + dy)))
  return codes.some((code) => code === STEEL || code === WATER) ? Infinity : codes.includes(BRICK) ? BRICK_COST : 1
}

/** Which way to go from one cell to reach another soonest, shooting through brick where that is quicker. */
export function wayTo(game: Game, from: Point, to: Point, avoid = (_cell: Point) => false): number | undefined {
  const best = new Map<number, number>([[to.y * SIDE + to.x, 0]])
  for (const queue = [to]; queue.length; ) {
    const cell = queue.shift()!
    const total = best.get(cell.y * SIDE + cell.x)! + (cell === to ? 1 : costOf(game, cell))
    for (const facing of STEPS.keys()) {
      const next = ahead(cell, facing, 1)
      if (costOf(game, next) === Infinity || avoid(next) || total >= (best.get(next.y * SIDE + next.x) ?? Infinity)) continue
      best.set(next.y * SIDE + next.x, total)
      queue.push(next)
    }
  }
  const left = (facing: number) => {
    const next = ahead(from, facing, 1)
    const known = next.x >= 0 && next.x < SIDE ? best.get(next.y * SIDE + next.x) : undefined
    return known === 0 ? 0 : (known ?? Infinity) + costOf(game, next)
  }
  return [...STEPS.keys()].filter((facing) => left(facing) < Infinity).sort((a, b) => left(a) - left(b))[0]
}

/** The first thing that a shot from a tank would meet, and how far away it is. */
export function inSight(game: Game, tank: Tank, facing: number): { what: Tank | number; far: number } {
  for (let far = PART + 4; ; far += 4) {
    const { x, y } = ahead({ x: tank.x + PART, y: tank.y + PART }, facing, far)
    const other = game.tanks.find((one) => one !== tank && Math.abs(one.x + PART - x) < PART && Math.abs(one.y + PART - y) < PART)
    const side = STEPS[(facing + 1) % 4]!
    const code = [-1, 1].map((by) => partAt(game, x + side.x * by, y + side.y * by)).find((part) => part === BRICK || part === STEEL || part === BASE)
    if (other ?? code) return { what: other ?? code!, far }
  }
}

/** An enemy chooses at each cell: mostly towards the base or a player, and sometimes anywhere. */
export function drive(game: Game, tank: Tank): Input {
  const { what, far } = inSight(game, tank, tank.facing)
  const prey = what === BASE || (typeof what === 'object' && what.seat !== undefined)
  const blocked = far <= PART + 4 || partAt(game, ahead(tank, tank.facing, PART + 1).x + PART, ahead(tank, tank.facing, PART + 1).y + PART) === WATER
  const fire = chance(game) < (prey ? 0.03 : what === BRICK && blocked ? 0.02 : 0.004)
  const atCell = tank.x % CELL === 0 && tank.y % CELL === 0
  if (blocked ? chance(game) > (what === BRICK ? 0.008 : 0.05) : !atCell) return { move: tank.facing, fire }
  const player = tank.id % 3 === 0 ? game.tanks.find(({ seat }) => seat !== undefined) : undefined
  const roaming = (blocked && what !== BRICK && chance(game) < 0.5) || chance(game) < 0.4
  const wander = chance(game) < 0.5 && !blocked ? tank.facing : Math.floor(chance(game) * 4)
  return { move: roaming ? wander : (wayTo(game, cellOf(tank), player ? cellOf(player) : BASE_CELL) ?? wander), fire }
}
