import { numbersText } from '../rows.ts'
import { GidRows } from './write-cells.ts'
import type { Style } from './tiled-source.ts'

type Pieces = Generator<string | Uint8Array>

const entriesOf = (value: object) =>
  Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))

function* rows(cells: GidRows, between: string, spaced: boolean): Pieces {
  let before = '['
  for (const row of cells.rows()) {
    yield before
    yield numbersText(row, spaced)
    before = between
  }
  yield ']'
}

const escapeLetter = (letter: string) =>
  letter === '/' ? '\\/' : `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`

/** Tiled's own layout, spaces at the ends of lines included. */
function* asTiled(value: unknown, depth: number, oneLine: boolean): Pieces {
  const indent = '    '.repeat(depth)
  if (value instanceof GidRows) return yield* rows(value, oneLine ? ', ' : `,\n${indent}`, true)
  if (typeof value !== 'object' || value === null)
    return yield JSON.stringify(value).replace(/[/\u0080-\uffff]/g, escapeLetter)
  if (Array.isArray(value)) {
    yield '['
    for (const [i, item] of value.entries()) {
      if (i) yield ', '
      yield* asTiled(item, depth + 1, oneLine)
    }
    return yield ']'
  }
  yield depth ? `\n${indent}{\n` : '{'
  for (const [i, [key, item]] of entriesOf(value).entries()) {
    yield `${i ? ',\n' : ''}${indent} ${JSON.stringify(key)}:`
    yield* asTiled(item, depth + 1, oneLine)
  }
  yield `\n${indent}}`
}

/** As most other programs write JSON, but with a row of cells to a line. */
function* indented(value: unknown, line: string, step: string): Pieces {
  const inner = step && line + step
  if (value instanceof GidRows) return yield* rows(value, `,${inner}`, false)
  if (typeof value !== 'object' || value === null) return yield JSON.stringify(value)
  const list = Array.isArray(value)
  const entries = list ? Object.entries(value) : entriesOf(value)
  yield list ? '[' : '{'
  for (const [i, [key, item]] of entries.entries()) {
    yield `${i ? ',' : ''}${inner}${list ? '' : `${JSON.stringify(key)}:${step && ' '}`}`
    yield* indented(item, inner, step)
  }
  yield `${entries.length && step ? line : ''}${list ? ']' : '}'}`
}

export function* writeJson(shape: object, { indent, oneLine = false, lastNewline }: Style): Pieces {
  yield* indent === undefined ? asTiled(shape, 0, oneLine) : indented(shape, '\n', indent)
  if (lastNewline) yield '\n'
}
