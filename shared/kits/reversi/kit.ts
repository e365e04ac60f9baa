import { extentOf } from '../../level/extent.ts'
import type { Level } from '../../level/level.ts'
import type { Problem } from '../../level/problem.ts'
import type { Point } from '../../level/rect.ts'
import { messages } from '../../messages/message.ts'
import { cellsWhere, rowsOf, checkName } from '../board.ts'
import { BOARD_EDITOR } from '../features.ts'
import type { Kit, MakeLevel } from '../kit.ts'
import { BLACK, BLOCKED, EMPTY, start, WHITE } from './game.ts'

const { say, refuse } = messages({
  'wrong-size': { en: 'A board has 4 to 16 squares a side.', zh: '棋盘每边必须是 4 到 16 格！' },
  'no-move': { en: 'Neither side can move.', zh: '双方都无子可下！' },
  'unknown-code': { en: 'Unknown square code.', zh: '未知的格子编号！' },
})

const sides = { least: 4, most: 16 }
const fits = (side: number) => side >= sides.least && side <= sides.most

function check(level: Level): Problem[] {
  const { x, y, width, height } = extentOf(level)
  const sized = fits(width) && fits(height)
  const rows = sized ? rowsOf(level) : []
  const unknown = cellsWhere(rows, (code) => code < EMPTY || code > BLOCKED).map((at) => ({
    x: at.x + x,
    y: at.y + y,
  }))
  const error = (code: Parameters<typeof say>[0], fails: boolean, cells: Point[] = []): Problem[] =>
    fails ? [{ ...say(code), severity: 'error', cells }] : []
  return [
    ...checkName(level),
    ...error('wrong-size', !sized),
    ...error('no-move', sized && !start(rows).turn),
    ...error('unknown-code', unknown.length > 0, unknown),
  ]
}

const make: MakeLevel = async ({ name = 'Reversi', cols = 8, rows = 8 }, platform) => {
  if (!fits(cols) || !fits(rows)) throw refuse('wrong-size')
  const middle = [
    [WHITE, BLACK],
    [BLACK, WHITE],
  ]
  const row = (y: number) =>
    Array.from({ length: cols }, (_, x) => middle[y - (rows >> 1) + 1]?.[x - (cols >> 1) + 1] ?? EMPTY)
  const { boardLevel } = await import('../starter.ts')
  return boardLevel(reversi, { name, rows: Array.from({ length: rows }, (_, y) => row(y)) }, platform)
}

const BACKGROUND = '#1f7a4d'

export const reversi: Kit = {
  id: 'reversi',
  sides,
  check,
  templates: [
    {
      id: 'reversi',
      name: { en: 'Reversi', zh: '黑白棋' },
      about: { en: 'Design a board, then play it', zh: '设计棋盘，然后对弈' },
      size: { cols: 8, rows: 8 },
      load: async () => make,
    },
  ],
  features: BOARD_EDITOR,
  codeFile: { background: BACKGROUND, tiles: { path: 'tilesets/reversi.png', side: 96 } },
  palette: {
    background: BACKGROUND,
    brushes: [
      { value: BLACK, name: { en: 'Black', zh: '黑子' } },
      { value: WHITE, name: { en: 'White', zh: '白子' } },
      { value: BLOCKED, name: { en: 'Blocked', zh: '障碍' } },
      { value: EMPTY, name: { en: 'Empty', zh: '空位' } },
    ],
  },
  gridColour: '#06301b99',
}
