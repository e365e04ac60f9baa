import { extentOf } from '../../level/extent.ts'
import type { Level } from '../../level/level.ts'
import type { Problem } from '../../level/problem.ts'
import { samePoint, type Point } from '../../level/rect.ts'
import { messages } from '../../messages/message.ts'
import { cellsWhere, rowsOf, checkName } from '../board.ts'
import {
  BASE,
  BASE_CELL,
  BRICK,
  EMPTY,
  ENEMY_SPAWNS,
  ICE,
  PLAYER_SPAWN,
  SIDE,
  STEEL,
  STEPS,
  WATER,
} from './terrain.ts'

export const { say } = messages({
  'wrong-size': { en: 'The map must be 13×13.', zh: '地图大小必须是13x13！' },
  'base-misplaced': { en: 'The base belongs at the bottom centre.', zh: '基地只能放在最底部中间！' },
  'no-base': { en: 'The map needs a base.', zh: '地图必须有基地！' },
  'several-bases': { en: 'The map can have only one base.', zh: '地图只能有一个基地！' },
  'player-blocked': { en: "Player 1's spawn is blocked.", zh: '玩家1出生点被堵住了！' },
  'beside-blocked': { en: 'The cell beside the spawn is blocked.', zh: '出生点附近被堵住了！' },
  'enemy-blocked': { en: 'An enemy spawn is blocked.', zh: '敌人出生点被堵住了！' },
  'no-walls': { en: 'Place at least one wall.', zh: '请至少放一些墙壁！' },
  'unknown-code': { en: 'Unknown terrain code.', zh: '未知的地形编号！' },
  'no-shot': {
    en: 'Enemies from this spawn can never get a shot at the base.',
    zh: '从这个出生点出发的敌人永远打不到基地。',
  },
  'walled-in': { en: 'The player is walled in by steel or water.', zh: '玩家被钢墙或水面围住了。' },
  'open-base': { en: 'The base has an open side.', zh: '基地有一侧没有保护。' },
  'base-brush': {
    en: 'The base can only go at the bottom centre of the map.',
    zh: '基地只能放在地图最底部中间！',
  },
})

/** A board that is a little off is told all of its faults. A larger one is not read. */
const MOST_READ_SIDE = 64

type Finding = [code: Parameters<typeof say>[0], fails: boolean, cells: Point[]]
const where = (code: Finding[0], cells: Point[]): Finding => [code, cells.length > 0, cells]
const keyOf = ({ x, y }: Point) => y * SIDE + x

/** The cells that a tank can drive to once every brick is broken. */
function reach(rows: number[][], from: Point): Map<number, Point> {
  const found = new Map([[keyOf(from), from]])
  for (const { x, y } of found.values()) {
    for (const step of STEPS) {
      const next = { x: x + step.x, y: y + step.y }
      const code = rows[next.y]?.[next.x] ?? STEEL
      if (![STEEL, WATER, BASE].includes(code)) found.set(keyOf(next), next)
    }
  }
  return found
}

function warnings(rows: number[][]): Finding[] {
  const firingCells: Point[] = []
  for (const step of STEPS) {
    let { x, y } = BASE_CELL
    while ((rows[(y += step.y)]?.[(x += step.x)] ?? STEEL) !== STEEL) firingCells.push({ x, y })
  }
  const canReach = (from: Point, cells: readonly Point[]) => {
    const reached = reach(rows, from)
    return cells.some((cell) => reached.has(keyOf(cell)))
  }
  const sides = STEPS.map(({ x, y }) => ({ x: BASE_CELL.x + x, y: BASE_CELL.y + y }))
  return [
    where(
      'no-shot',
      ENEMY_SPAWNS.filter((spawn) => !canReach(spawn, firingCells)),
    ),
    where('walled-in', canReach(PLAYER_SPAWN, ENEMY_SPAWNS) ? [] : [PLAYER_SPAWN]),
    where(
      'open-base',
      sides.filter(({ x, y }) => ![BRICK, STEEL].includes(rows[y]?.[x] ?? STEEL)),
    ),
  ]
}

export function checkTank(level: Level): Problem[] {
  const { width, height } = extentOf(level)
  if (Math.max(width, height) > MOST_READ_SIDE)
    return [{ ...say('wrong-size'), severity: 'error', cells: [] }]
  const rows = rowsOf(level)
  const sized = width === SIDE && height === SIDE
  const bases = cellsWhere(rows, (code) => code === BASE)
  const blocked = (cells: readonly Point[], ...allowed: number[]) =>
    cells.filter(({ x, y }) => ![EMPTY, ...allowed].includes(rows[y]?.[x] ?? EMPTY))
  const errors: Finding[] = [
    ['wrong-size', !sized, []],
    where(
      'base-misplaced',
      bases.filter((base) => !samePoint(base, BASE_CELL)),
    ),
    ['no-base', bases.length === 0, [BASE_CELL]],
    ['several-bases', bases.length > 1, bases],
    where('player-blocked', blocked([PLAYER_SPAWN])),
    where('beside-blocked', blocked([BASE_CELL], BASE)),
    where('enemy-blocked', blocked(ENEMY_SPAWNS)),
    ['no-walls', !rows.some((row) => row.some((code) => code >= BRICK && code <= ICE)), []],
    where(
      'unknown-code',
      cellsWhere(rows, (code) => (code < EMPTY || code > ICE) && code !== BASE),
    ),
  ]
  const report = (findings: Finding[], severity: Problem['severity']) =>
    findings.filter(([, fails]) => fails).map(([code, , cells]) => ({ ...say(code), severity, cells }))
  const advised = sized && bases.some((base) => samePoint(base, BASE_CELL))
  return [
    ...checkName(level),
    ...report(errors, 'error'),
    ...(advised ? report(warnings(rows), 'warning') : []),
  ]
}
