import { distance, type Point } from '../../level/rect.ts'
import {
  BASE,
  BRICK,
  EMPTY,
  ENEMY_SPAWNS,
  ICE,
  PLAYER_SPAWN,
  SECOND_SPAWN,
  SIDE,
  STEEL,
  STEPS,
  WATER,
} from './terrain.ts'

/* A game is plain data, so that it can be sent as it is. Lengths are sixteenths of a cell, and times are ticks. */

export const TICKS_A_SECOND = 60
export const CELL = 16
/** Bricks break in quarters of a cell. */
export const PART = 8
export const PARTS = (SIDE * CELL) / PART
export const ENEMIES = 20

export const KINDS = {
  player: { speed: 1, shot: 3, armour: 1, points: 0 },
  basic: { speed: 0.5, shot: 2, armour: 1, points: 100 },
  fast: { speed: 1, shot: 2, armour: 1, points: 200 },
  heavy: { speed: 0.5, shot: 3, armour: 3, points: 400 },
}

export interface Tank {
  id: number
  kind: keyof typeof KINDS
  /** 0 or 1 for a player. */
  seat?: number
  /** Its top left. */
  x: number
  y: number
  /** An index into `STEPS`. */
  facing: number
  armour: number
  /** Ticks until it has arrived, until it can be hurt, until it can fire, and until it stops sliding. */
  arriving: number
  shield: number
  reload: number
  slide: number
}

export interface Shot {
  by: number
  seat?: number
  x: number
  y: number
  facing: number
  speed: number
}

export interface Input {
  /** An index into `STEPS`, or undefined to stand still. */
  move?: number
  fire: boolean
}

export interface Game {
  tick: number
  seed: number
  /** A terrain code for each quarter of a cell, row by row. */
  parts: number[]
  tanks: Tank[]
  shots: Shot[]
  blasts: { x: number; y: number; big: boolean; age: number; points: number }[]
  players: { lives: number; score: number }[]
  /** Enemies that have not come yet, and those not destroyed yet. */
  waiting: number
  left: number
  nextId: number
  result?: 'won' | 'lost'
}

export function newGame(rows: number[][], seed: number): Game {
  const parts = Array.from(
    { length: PARTS * PARTS },
    (_, i) => rows[Math.floor(i / PARTS) >> 1]?.[(i % PARTS) >> 1] ?? EMPTY,
  )
  return {
    tick: 0,
    seed,
    parts,
    tanks: [],
    shots: [],
    blasts: [],
    players: [],
    waiting: ENEMIES,
    left: ENEMIES,
    nextId: 1,
  }
}

/** From 0 up to 1. The seed is part of the game, so a game repeats exactly. */
export function chance(game: Game): number {
  game.seed = (Math.imul(game.seed, 1_664_525) + 1_013_904_223) >>> 0
  return (game.seed >>> 8) / 2 ** 24
}

/** Outside the board is steel. */
export const partAt = ({ parts }: Game, x: number, y: number): number =>
  x < 0 || y < 0 || x >= SIDE * CELL || y >= SIDE * CELL
    ? STEEL
    : parts[Math.floor(y / PART) * PARTS + Math.floor(x / PART)]!

const stopsTanks = (code: number): boolean =>
  code === BRICK || code === STEEL || code === WATER || code === BASE

export const isClear = (game: Game, x: number, y: number): boolean =>
  [0, PART, CELL - 0.01].every((dy) =>
    [0, PART, CELL - 0.01].every((dx) => !stopsTanks(partAt(game, x + dx, y + dy))),
  )

export const isOnIce = (game: Game, { x, y }: Tank): boolean => partAt(game, x + PART, y + PART) === ICE

/** Player 2 starts at their own cell, or at the nearest one that is free. */
export function spawnOf(game: Game, seat: number) {
  const cells = Array.from({ length: SIDE * SIDE }, (_, i) => ({ x: i % SIDE, y: Math.floor(i / SIDE) }))
  const taken = [PLAYER_SPAWN, ...ENEMY_SPAWNS]
  const free = cells.filter(
    ({ x, y }) => isClear(game, x * CELL, y * CELL) && !taken.some((cell) => cell.x === x && cell.y === y),
  )
  return (
    (seat > 0 && free.sort((a, b) => distance(a, SECOND_SPAWN) - distance(b, SECOND_SPAWN))[0]) ||
    PLAYER_SPAWN
  )
}

export const ahead = ({ x, y }: Point, facing: number, by: number) => ({
  x: x + STEPS[facing]!.x * by,
  y: y + STEPS[facing]!.y * by,
})
