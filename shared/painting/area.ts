import { chunkKeyAt, chunkRect, type Run } from '../level/cells.ts'
import { union, type Point, type Rect } from '../level/rect.ts'

export type Span = Omit<Run, 'value'>

/** A set of cells: a bit each, 32 rows to a chunk. */
export class Area {
  readonly chunks = new Map<number, Int32Array>()

  static of(cells: Iterable<Point | Span>): Area {
    const area = new Area()
    for (const cell of cells) area.add(cell.x, cell.y, 'length' in cell ? cell.length : 1)
    return area
  }

  static ofRect({ x, y, width, height }: Rect): Area {
    return Area.of(Array.from({ length: height }, (_, row) => ({ x, y: y + row, length: width })))
  }

  has(x: number, y: number): boolean {
    return (((this.chunks.get(chunkKeyAt(x, y))?.[y & 31] ?? 0) >>> (x & 31)) & 1) === 1
  }

  add(x: number, y: number, length = 1): void {
    for (const end = x + length; x < end; x = (x | 31) + 1) {
      const key = chunkKeyAt(x, y)
      let rows = this.chunks.get(key)
      if (!rows) this.chunks.set(key, (rows = new Int32Array(32)))
      rows[y & 31]! |= (-1 >>> (32 - Math.min(end - x, 32 - (x & 31)))) << (x & 31)
    }
  }

  plus(other: Area): Area {
    return this.combine(other, (a, b) => a | b)
  }

  minus(other: Area): Area {
    return this.combine(other, (a, b) => a & ~b)
  }

  within(other: Area): Area {
    return this.combine(other, (a, b) => a & b)
  }

  /** The cells whose eight neighbours are all in it too. */
  interior(): Area {
    const area = new Area()
    for (const key of this.chunks.keys()) {
      const { x, y } = chunkRect(key)
      const bitsAt = (across: number, row: number) =>
        this.chunks.get(chunkKeyAt(x + across, y + row))?.[row & 31] ?? 0
      const narrowed = Array.from({ length: 34 }, (_, i) => {
        const bits = bitsAt(0, i - 1)
        return bits & ((bits << 1) | (bitsAt(-1, i - 1) >>> 31)) & ((bits >>> 1) | (bitsAt(32, i - 1) << 31))
      })
      area.chunks.set(
        key,
        new Int32Array(32).map((_, row) => narrowed[row]! & narrowed[row + 1]! & narrowed[row + 2]!),
      )
    }
    return area
  }

  /** Spans stop at the edges of chunks. */
  *spans(): Generator<Span> {
    for (const { x, y, width, height } of this.rects())
      for (let row = 0; row < height; row++) yield { x, y: y + row, length: width }
  }

  /** Spans, with those of equal rows joined. */
  *rects(keys: Iterable<number> = this.chunks.keys()): Generator<Rect> {
    for (const key of keys) {
      const rows = this.chunks.get(key)
      const { x, y } = chunkRect(key)
      for (let row = 0, height = 1; rows && row < 32; row += height) {
        for (height = 1; rows[row + height] === rows[row];) height++
        for (let bits = rows[row]!; bits;) {
          const start = 31 - Math.clz32(bits & -bits)
          const rest = bits & (bits + (bits & -bits))
          yield { x: x + start, y: y + row, width: 32 - Math.clz32(bits ^ rest) - start, height }
          bits = rest
        }
      }
    }
  }

  *cells(): Generator<Point> {
    for (const { x, y, length } of this.spans()) for (let i = 0; i < length; i++) yield { x: x + i, y }
  }

  *runs(value: number): Generator<Run> {
    for (const { x, y, length } of this.spans()) yield { x, y, length, value }
  }

  /** Undefined when it is empty. */
  get rect(): Rect | undefined {
    let rect: Rect | undefined
    for (const part of this.rects()) rect = union(rect, part)
    return rect
  }

  private combine(other: Area, merge: (a: number, b: number) => number): Area {
    const area = new Area()
    for (const key of new Set([...this.chunks.keys(), ...other.chunks.keys()])) {
      const [a, b] = [this.chunks.get(key), other.chunks.get(key)]
      const rows = new Int32Array(32).map((_, row) => merge(a?.[row] ?? 0, b?.[row] ?? 0))
      if (rows.some(Boolean)) area.chunks.set(key, rows)
    }
    return area
  }
}
