import { refuse } from './messages.ts'

export type Row = readonly unknown[]

/** One sheet of a workbook, or a CSV file. */
export interface Table {
  name: string
  rows: readonly Row[]
  /** The sheet's name belongs in a cell's address. */
  among?: boolean
}

const ANY_CELL = { min: -(2 ** 31), max: 2 ** 32 - 1 }

export const textOf = (cell: unknown): string =>
  typeof cell === 'string'
    ? cell.normalize('NFKC').trim()
    : cell === null || cell === undefined
      ? ''
      : JSON.stringify(cell)

export const isBlank = (cell: unknown): boolean => typeof cell !== 'number' && textOf(cell) === ''

/** NaN for text. A blank cell is 0. */
export function numberOf(cell: unknown): number {
  if (typeof cell === 'number') return cell
  const text = textOf(cell).replace(/^'/, '').replace('−', '-')
  return /^([-+]?\d+([.,]0{1,2}|\.\d*[1-9])?(e\+?\d+)?)?$/i.test(text) ? Number(text.replace(',', '.')) : NaN
}

const columnName = (column: number): string =>
  (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26))

export const addressOf = (table: Table, row: number, column: number) => ({
  cell: `${table.among ? `${table.name}!` : ''}${columnName(column)}${row + 1}`,
})

export function wholeAt(
  table: Table,
  row: number,
  column: number,
  name?: string,
  { min, max } = ANY_CELL,
): number {
  const cell = table.rows[row]![column]
  const found = numberOf(cell)
  if (!Number.isInteger(found))
    throw refuse('not-a-number', { found: textOf(cell).slice(0, 40) }, addressOf(table, row, column))
  if (found < min || found > max)
    throw refuse(
      'number-range',
      { name: name ?? addressOf(table, row, column).cell, found, min, max },
      addressOf(table, row, column),
    )
  return found
}
