import { enforce, limits, pastLimit } from '../level/limits.ts'

/*
 * A parser makes a hundred bytes or more of a few characters, and the engine ends the process when a list outgrows
 * it. So a text's parts are counted before it is parsed.
 */

const [QUOTE, COMMA, OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode(
  '",[\\]{}',
)
const [LINE_FEED, RETURN] = [10, 13]

export function enforceJsonSize(text: string, file: string): void {
  if (text.length <= 2 * limits.jsonParts) return
  const outer: number[] = []
  let [parts, entries] = [0, 1]
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === COMMA) {
      if (++entries > limits.jsonEntries) throw pastLimit('jsonEntries', Infinity, { file })
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++parts > limits.jsonParts) throw pastLimit('jsonParts', Infinity, { file })
      outer.push(entries)
      entries = 1
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) entries = outer.pop() ?? 1
    else if (code === QUOTE) at = endOfString(text, at)
  }
}

function endOfString(text: string, start: number): number {
  let at = start + 1
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1
  return at
}

export function enforceXmlSize(text: string, file: string): void {
  let elements = 0
  for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1))
    if (text[at + 1] !== '/' && ++elements > limits.xmlElements)
      throw pastLimit('xmlElements', Infinity, { file })
}

export function enforceCsvSize(bytes: Uint8Array, delimiter: string): void {
  const between = delimiter.charCodeAt(0)
  let [rows, columns, cells] = [1, 1, 0]
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]
    if (byte === between) {
      if (++columns > limits.sheetColumns) throw pastLimit('sheetColumns', Infinity, { line: rows })
    } else if (byte === LINE_FEED || (byte === RETURN && bytes[at + 1] !== LINE_FEED)) {
      if (++rows > limits.sheetRows) throw pastLimit('sheetRows', Infinity)
      cells += columns
      columns = 1
    }
  }
  enforce('sheetCells', cells + columns)
}

/** The line that a position is on, counted from 1. */
export function lineAt(text: string, position: number): number {
  let line = 1
  for (let at = 0; at < position; at++) if (text.charCodeAt(at) === LINE_FEED) line++
  return line
}
