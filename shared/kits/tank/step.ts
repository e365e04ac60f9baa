import type { Point } from '../../level/rect.ts'
import { drive } from './driver.ts'
import {
  ahead,
  CELL,
  chance,
  ENEMIES,
  isClear,
  isOnIce,
  KINDS,
  PART,
  partAt,
  PARTS,
  spawnOf,
  type Game,
  type Input,
  type Shot,
  type Tank,
} from './game.ts'
import { BASE, BASE_CELL, BRICK, EMPTY, ENEMY_SPAWNS, STEEL, STEPS } from './terrain.ts'

const LIVES = 3
const AT_ONCE = 3
const SPAWN_TICKS = 210
const ARRIVING_TICKS = 50
const SHIELD_TICKS = 180
const SLIDE_TICKS = 20
export const BLAST_TICKS = 30

function addTank(game: Game, kind: Tank['kind'], cell: Point, seat?: number): void {
  const timers = {
    arriving: ARRIVING_TICKS,
    shield: seat === undefined ? 0 : SHIELD_TICKS,
    reload: 0,
    slide: 0,
  }
  game.tanks.push({
    id: game.nextId++,
    kind,
    seat,
    x: cell.x * CELL,
    y: cell.y * CELL,
    facing: seat === undefined ? 2 : 0,
    armour: KINDS[kind].armour,
    ...timers,
  })
}

const overlap = (a: Point, b: Point) => Math.abs(a.x - b.x) < CELL && Math.abs(a.y - b.y) < CELL

/** Tanks that overlap already, as when one arrives on another, can drive apart. */
function moveTo(game: Game, tank: Tank, to: Point): boolean {
  if (
    !isClear(game, to.x, to.y) ||
    game.tanks.some((other) => other !== tank && overlap(other, to) && !overlap(other, tank))
  )
    return false
  Object.assign(tank, to)
  return true
}

function move(game: Game, tank: Tank, wanted: number | undefined): void {
  const { speed } = KINDS[tank.kind]
  tank.slide = !isOnIce(game, tank) ? 0 : wanted === undefined ? Math.max(0, tank.slide - 1) : SLIDE_TICKS
  if (wanted === undefined && tank.slide === 0) return
  const facing = wanted ?? tank.facing
  const across = facing % 2 ? 'y' : 'x'
  if (facing % 2 !== tank.facing % 2)
    moveTo(game, tank, { x: tank.x, y: tank.y, [across]: Math.round(tank[across] / PART) * PART })
  tank.facing = facing
  if (moveTo(game, tank, ahead(tank, facing, speed))) return
  // Just short of a lane's mouth, or just past it, the tank is eased in sideways.
  const lanes = [Math.floor, Math.ceil]
    .map((round) => round(tank[across] / CELL) * CELL)
    .filter((lane) => lane !== tank[across] && Math.abs(lane - tank[across]) <= PART + 2)
  const lane = lanes.find((at) =>
    isClear(
      game,
      ahead({ ...tank, [across]: at }, facing, speed).x,
      ahead({ ...tank, [across]: at }, facing, speed).y,
    ),
  )
  if (lane !== undefined)
    moveTo(game, tank, {
      x: tank.x,
      y: tank.y,
      [across]: tank[across] + Math.sign(lane - tank[across]) * speed,
    })
}

function fire(game: Game, tank: Tank): void {
  if (tank.reload > 0 || game.shots.some(({ by }) => by === tank.id)) return
  tank.reload = tank.seat === undefined ? 45 : 14
  const muzzle = ahead({ x: tank.x + PART, y: tank.y + PART }, tank.facing, PART - 2)
  game.shots.push({
    by: tank.id,
    seat: tank.seat,
    ...muzzle,
    facing: tank.facing,
    speed: KINDS[tank.kind].shot,
  })
}

function blast(game: Game, { x, y }: Point, big = false, points = 0): void {
  game.blasts.push({ x, y, big, age: 0, points })
}

/** A shot is a quarter of a cell wide, so it chips the two parts on either side of its path. */
function hitsGround(game: Game, shot: Shot): boolean {
  const side = STEPS[(shot.facing + 1) % 4]!
  const touched = [-2, 2].map((by) => ({ x: shot.x + side.x * by, y: shot.y + side.y * by }))
  const codes = touched.map(({ x, y }) => partAt(game, x, y))
  touched.forEach(({ x, y }, i) => {
    if (codes[i] === BRICK) game.parts[Math.floor(y / PART) * PARTS + Math.floor(x / PART)] = EMPTY
  })
  if (codes.includes(BASE)) {
    game.result = 'lost'
    game.parts = game.parts.map((code) => (code === BASE ? EMPTY : code))
    blast(game, { x: BASE_CELL.x * CELL + PART, y: BASE_CELL.y * CELL + PART }, true)
  }
  return codes.some((code) => code === BRICK || code === STEEL || code === BASE)
}

function hitsTank(game: Game, shot: Shot): boolean {
  const isFoe = ({ seat }: Tank | Shot) => (seat === undefined) !== (shot.seat === undefined)
  const crossing = game.shots.find(
    (other) => isFoe(other) && Math.abs(other.x - shot.x) < 4 && Math.abs(other.y - shot.y) < 4,
  )
  if (crossing) game.shots = game.shots.filter((other) => other !== crossing)
  const tank = game.tanks.find(
    (one) =>
      isFoe(one) &&
      !one.arriving &&
      Math.abs(one.x + PART - shot.x) <= PART + 1 &&
      Math.abs(one.y + PART - shot.y) <= PART + 1,
  )
  if (!tank || crossing) return !!crossing
  if (tank.shield > 0 || --tank.armour > 0) return true
  game.tanks = game.tanks.filter((other) => other !== tank)
  const { points } = KINDS[tank.kind]
  blast(game, { x: tank.x + PART, y: tank.y + PART }, true, points)
  if (tank.seat !== undefined) game.players[tank.seat]!.lives--
  else {
    game.left--
    game.players[shot.seat!]!.score += points
  }
  return true
}

function spawn(game: Game, inputs: readonly (Input | undefined)[]): void {
  inputs.forEach((input, seat) => {
    const tank = game.tanks.find((one) => one.seat === seat)
    if (!input) return void (game.tanks = game.tanks.filter((one) => one !== tank))
    game.players[seat] ??= { lives: LIVES, score: 0 }
    if (!tank && game.players[seat].lives > 0) addTank(game, 'player', spawnOf(game, seat), seat)
  })
  const number = ENEMIES - game.waiting
  if (game.waiting === 0 || game.left - game.waiting >= AT_ONCE || game.tick % SPAWN_TICKS !== 1) return
  const roll = chance(game) * (0.4 + number / ENEMIES)
  addTank(
    game,
    roll > 0.85 ? 'heavy' : roll > 0.5 ? 'fast' : 'basic',
    ENEMY_SPAWNS[(number + 1) % ENEMY_SPAWNS.length]!,
  )
  game.waiting--
}

/** Moves a game on by one tick. `inputs` has an entry for each seat that is taken. */
export function step(game: Game, inputs: readonly (Input | undefined)[]): void {
  game.tick++
  game.blasts = game.blasts.filter((one) => ++one.age < BLAST_TICKS)
  if (game.result) return
  spawn(game, inputs)
  for (const tank of game.tanks) {
    if (tank.arriving > 0 && tank.arriving--) continue
    tank.shield = Math.max(0, tank.shield - 1)
    tank.reload = Math.max(0, tank.reload - 1)
    const input = tank.seat === undefined ? drive(game, tank) : inputs[tank.seat]!
    move(game, tank, input.move)
    if (input.fire) fire(game, tank)
  }
  for (const shot of game.shots) {
    if (!game.shots.includes(shot)) continue
    Object.assign(shot, ahead(shot, shot.facing, shot.speed))
    if (!hitsGround(game, shot) && !hitsTank(game, shot)) continue
    game.shots = game.shots.filter((other) => other !== shot)
    blast(game, shot)
  }
  if (game.left === 0) game.result ??= 'won'
  else if (game.players.every(({ lives }, seat) => lives <= 0 || !inputs[seat])) game.result = 'lost'
}
