import Papa from 'papaparse'
import type { Exported, Imported, Reading, Writing } from '../format.ts'
import { Output, stemOf } from '../output.ts'
import { numbersText } from '../rows.ts'
import { enforceCsvSize } from '../text-size.ts'
import { refuse } from './messages.ts'
import { readTables, tablesOf, type Written } from './sheets.ts'
import type { Row } from './table.ts'

/** A title has no delimiter in it, and would mislead a guess from the first rows. */
function delimiterOf(bytes: Uint8Array): string {
  const tail = new TextDecoder().decode(bytes.subarray(-20_000))
  return [';', '\t', ','].sort((a, b) => tail.split(b).length - tail.split(a).length)[0]!
}

/** A small number takes a quarter of the memory of its text. */
const compact = (cell: string) => (/^(0|-?[1-9]\d{0,8})$/.test(cell) ? Number(cell) : cell)

export async function read(reading: Reading): Promise<Imported> {
  const delimiter = delimiterOf(reading.bytes)
  enforceCsvSize(reading.bytes, delimiter)
  const rows: Row[] = []
  Papa.parse<string[]>(new TextDecoder().decode(reading.bytes).replace(/\r\n?/g, '\n'), {
    delimiter,
    newline: '\n',
    step({ data, errors: [error] }) {
      if (error) throw refuse('bad-csv', { cause: error.message }, { line: rows.length + 1 })
      rows.push(data.map(compact))
    },
  })
  return readTables([{ name: stemOf(reading.path), rows }], reading)
}

function* lines({ rows }: Written) {
  for (const row of rows) {
    yield row instanceof Uint32Array || row instanceof Int32Array ? numbersText(row) : row.join(',')
    yield '\n'
  }
}

/** The bottom layer is the main file, and each other layer is a file beside it. */
export async function write(writing: Writing): Promise<Exported> {
  const output = new Output(writing)
  const [first, ...others] = await tablesOf(writing, output)
  for (const table of others)
    output.add(await output.beside(`${stemOf(writing.path)}_${table.name}`, 'csv'), lines(table))
  return output.finish(lines(first!))
}
