import { CHUNK_SIDE, readRect, type Cells } from '../level/cells.ts'
import type { Rect } from '../level/rect.ts'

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
