import Papa from 'papaparse'
import type { Exported, Imported, Reading, Writing } from '../format.ts'
import { Output, stemOf } from '../output.ts'
import { numbersText } from '../rows.ts'
import { refuse } from './messages.ts'
import { readTables, tablesOf, type Written } from './sheets.ts'

export async function read(reading: Reading): Promise<Imported> {
  const text = new TextDecoder().decode(reading.bytes).replace(/\r\n?/g, '\n')
  // A title has no delimiter in it, and would mislead a guess from the first rows.
  const tail = text.slice(-20_000)
  const [delimiter] = [';', '\t', ','].sort((a, b) => tail.split(b).length - tail.split(a).length)
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' })
  if (errors[0]) throw refuse('bad-csv', { cause: errors[0].message }, { line: (errors[0].row ?? 0) + 1 })
  return readTables([{ name: stemOf(reading.path), rows: data }], reading)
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
