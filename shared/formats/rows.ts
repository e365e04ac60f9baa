import { CHUNK_SIDE, readRect, type Cells } from '../level/cells.ts'
import { enforce } from '../level/limits.ts'
import type { Rect } from '../level/rect.ts'

/** For a format that lists empty cells too: a map with nothing painted can still make a huge file. */
export const enforceDense = ({ width, height }: Pick<Rect, 'width' | 'height'>, layers: number): void =>
  enforce('denseCells', width * height * layers)

/** A rectangle of a layer, a row at a time, without ever holding all of it. */
export function* eachRow(cells: Cells, layer: string, rect: Rect): Generator<Uint32Array> {
  for (let top = 0; top < rect.height; top += CHUNK_SIDE) {
    const height = Math.min(CHUNK_SIDE, rect.height - top)
    const band = readRect(cells, layer, { ...rect, y: rect.y + top, height })
    for (let row = 0; row < height; row++) yield band.subarray(row * rect.width, (row + 1) * rect.width)
  }
}

export const signed = (values: Uint32Array): Int32Array =>
  new Int32Array(values.buffer, values.byteOffset, values.length)

let scratch = new Uint8Array()

/** Cells as decimal text. It is most of the time that a large export takes, so it makes no strings. */
export function numbersText(values: Uint32Array | Int32Array, spaced = false): Uint8Array {
  if (scratch.length < values.length * 13) scratch = new Uint8Array(values.length * 13)
  const bytes = scratch
  let end = 0
  for (let i = 0; i < values.length; i++) {
    let value = values[i]!
    if (i > 0) bytes[end++] = 44
    if (i > 0 && spaced) bytes[end++] = 32
    if (value < 0) [bytes[end++], value] = [45, -value]
    for (let power = 1; value >= power || power === 1; power *= 10) end++
    for (let at = end - 1; value > 0 || at === end - 1; at--) {
      const rest = (value / 10) >>> 0
      bytes[at] = 48 + value - rest * 10
      value = rest
    }
  }
  return bytes.slice(0, end)
}
