import { readRect } from '../level/cells.ts'
import { extentOf } from '../level/extent.ts'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { Problem } from '../level/problem.ts'
import { messages } from '../messages/message.ts'

/** A board's codes, `rows[row][column]`. */
export function rowsOf(level: Level): number[][] {
  const rect = extentOf(level)
  const values = new Int32Array(readRect(level.cells, cellLayers(level)[0]?.id ?? '', rect).buffer)
  return Array.from({ length: rect.height }, (_, y) => [
    ...values.subarray(y * rect.width, (y + 1) * rect.width),
  ])
}

/** The cells whose code passes a test, counted from the board's top left. */
export const cellsWhere = (rows: number[][], test: (code: number) => boolean) =>
  rows.flatMap((row, y) => row.flatMap((code, x) => (test(code) ? [{ x, y }] : [])))

const { say } = messages({ 'no-name': { en: 'Enter a map name.', zh: '请输入地图名称！' } })

/** A board's name is its title in the game, so it must have one. */
export const checkName = ({ name }: Level): Problem[] =>
  name.trim() === '' ? [{ ...say('no-name'), severity: 'error', cells: [] }] : []
