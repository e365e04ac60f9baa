import { zipSync } from 'fflate'
import readWorkbook from 'read-excel-file/universal'
import writeWorkbook from 'write-excel-file/universal'
import { enforce } from '../../level/limits.ts'
import { unzip } from '../archive.ts'
import type { Exported, Imported, Reading, Writing } from '../format.ts'
import { Output } from '../output.ts'
import { refuse } from './messages.ts'
import { readTables, tablesOf } from './sheets.ts'
import { enforceWorkbookSize } from './workbook-size.ts'

const MOST_ROWS = 1_048_576

/** The reader takes `#DIV/0!` for an empty cell, which would be 0. As text it is refused where a number belongs. */
function withErrorsAsText(part: Uint8Array): Uint8Array {
  const xml = new TextDecoder().decode(part)
  const changed = xml.replace(/(<(?:[\w.-]+:)?c\s[^<>]*?\bt=["'])e(?=["'])/g, '$1str')
  return changed === xml ? part : new TextEncoder().encode(changed)
}

export async function read(reading: Reading): Promise<Imported> {
  const parts = unzip(reading.bytes, reading.path)
  enforceWorkbookSize(parts.values())
  for (const [name, part] of parts) if (name.endsWith('.xml')) parts.set(name, withErrorsAsText(part))
  const stored = zipSync(Object.fromEntries(parts), { level: 0 })
  const sheets = await readWorkbook(new Blob([stored as Uint8Array<ArrayBuffer>])).catch((error: Error) => {
    throw refuse('bad-xlsx', { cause: error.message })
  })
  return readTables(
    sheets.map(({ sheet, data }) => ({ name: sheet, rows: data, among: sheets.length > 1 })),
    reading,
  )
}

export async function write(writing: Writing): Promise<Exported> {
  const output = new Output(writing)
  const taken = new Set<string>()
  const tables = await tablesOf(writing, output)
  enforce(
    'workbookCells',
    tables.reduce((sum, { width, length }) => sum + width * length, 0),
  )
  const sheets = tables.map(({ name, rows, length }, i) => {
    if (length > MOST_ROWS) throw refuse('sheet-size', { most: MOST_ROWS, amount: length })
    const allowed = name
      .replace(/[\p{Cc}[\]:*?/\\']/gu, '_')
      .slice(0, 25)
      .toWellFormed()
    const sheet = allowed && !taken.has(allowed.toLowerCase()) ? allowed : `${allowed} ${i + 1}`
    taken.add(sheet.toLowerCase())
    return { sheet, data: Array.from(rows, (row) => Array.from(row as ArrayLike<string | number | null>)) }
  })
  const blob = await writeWorkbook(sheets).toBlob()
  return output.finish([new Uint8Array(await blob.arrayBuffer())])
}
