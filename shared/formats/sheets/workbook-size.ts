import { enforce } from '../../level/limits.ts'
import { refuse } from './messages.ts'

const ROW_OR_CELL = /<(?:[\w.-]+:)?(?:c|row)\s([^<>]*)>/g
const ADDRESS = /(?:^|[\s:])r\s*=\s*["']([^"']*)/

const columnNumber = (letters: string) =>
  letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0)

/** How many cells there are up to the farthest that holds something. Cells that are only formatted do not count. */
function reachOf(xml: string): number {
  let [rows, columns] = [0, 0]
  for (const [, attributes = ''] of xml.matchAll(ROW_OR_CELL)) {
    const address = ADDRESS.exec(attributes)?.[1]
    if (address === undefined) continue
    const [, letters = '', row] = /^([A-Z]*)(\d+)$/.exec(address) ?? []
    if (!row) throw refuse('bad-xlsx', { cause: `"${address.slice(0, 40)}" is not the address of a cell` })
    enforce('sheetRows', Number(row))
    if (!letters || attributes.endsWith('/')) continue
    rows = Math.max(rows, Number(row))
    enforce('sheetColumns', (columns = Math.max(columns, columnNumber(letters))))
  }
  return rows * columns
}

/** The reader fills in every cell up to the farthest of each sheet, so those are held to the limit first. */
export function enforceWorkbookSize(parts: Iterable<Uint8Array>): void {
  let cells = 0
  for (const part of parts) {
    const xml = new TextDecoder().decode(part)
    // A sheet may have any path, and other parts have elements of the same names.
    if (/<(?:[\w.-]+:)?sheetData[\s>]/.test(xml)) enforce('workbookCells', (cells += reachOf(xml)))
  }
}
