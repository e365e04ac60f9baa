import { enforce } from './limits.ts'
import { intersect, union, type Point, type Rect } from './rect.ts'

export const CHUNK_SIDE = 32
export const CHUNK_CELLS = CHUNK_SIDE * CHUNK_SIDE
const KEY_ROW = 65_537

/** One integer for a chunk position, unique over the whole range. Keys sort row by row. */
export const chunkKey = (chunkX: number, chunkY: number): number => chunkY * KEY_ROW + chunkX
/** The key of the chunk that holds a cell. */
export const chunkKeyAt = (x: number, y: number): number => chunkKey(x >> 5, y >> 5)
/** A cell's index inside its chunk. */
export const indexInChunk = (x: number, y: number): number => ((y & 31) << 5) | (x & 31)

export function chunkPosition(key: number): Point {
  const y = Math.floor(key / KEY_ROW + 0.5)
  return { x: key - y * KEY_ROW, y }
}

/** The cells that a chunk covers. */
export function chunkRect(key: number): Rect {
  const { x, y } = chunkPosition(key)
  return { x: x * CHUNK_SIDE, y: y * CHUNK_SIDE, width: CHUNK_SIDE, height: CHUNK_SIDE }
}

/**
 * Read-only cells, chunk by chunk. Values are u32 and 0 is empty; a value layer reads them as `value | 0`.
 * Cells outside a level's bounds may be present: they are kept for a later resize, never shown or exported.
 */
export interface Cells {
  /** The chunks that may hold something, in no particular order. */
  keys(layer: string): Iterable<number>
  /** 32×32 values, row by row. Never write to them; a room's chunks change as people paint. */
  chunk(layer: string, key: number): Uint32Array | undefined
}

/** A chunk that is not there is all zeros. */
export function sameChunk(a: Uint32Array | undefined, b: Uint32Array | undefined): boolean {
  if (!a || !b) return !(a ?? b)?.some(Boolean)
  for (let i = 0; a !== b && i < CHUNK_CELLS; i++) if (a[i] !== b[i]) return false
  return true
}

/** The keys of a layer's chunks that two sets of cells disagree on. */
export const differingKeys = (a: Cells, b: Cells, layer: string): number[] =>
  [...new Set([...a.keys(layer), ...b.keys(layer)])].filter(
    (key) => !sameChunk(a.chunk(layer, key), b.chunk(layer, key)),
  )

/** How many cells the chunks of some layers hold, painted or not. */
export const storedCells = (cells: Cells, layers: readonly { id: string }[]): number =>
  layers.reduce((sum, { id }) => sum + [...cells.keys(id)].length * CHUNK_CELLS, 0)

export interface CellEdit extends Point {
  value: number
}

/** `length` cells to the right of (x, y), all with one value. */
export interface Run extends CellEdit {
  length: number
}

export const cellAt = (cells: Cells, layer: string, x: number, y: number): number =>
  cells.chunk(layer, chunkKeyAt(x, y))?.[indexInChunk(x, y)] ?? 0

/** Visits every chunk position that a rectangle touches, with the part of the rectangle inside it. */
export function eachChunkIn(rect: Rect, visit: (key: number, part: Rect) => void): void {
  for (let y = rect.y >> 5; y <= (rect.y + rect.height - 1) >> 5; y++) {
    for (let x = rect.x >> 5; x <= (rect.x + rect.width - 1) >> 5; x++) {
      const key = chunkKey(x, y)
      const part = intersect(rect, chunkRect(key))
      if (part) visit(key, part)
    }
  }
}

/** A rectangle of cells, row by row. */
export function readRect(cells: Cells, layer: string, rect: Rect): Uint32Array {
  const values = new Uint32Array(rect.width * rect.height)
  eachChunkIn(rect, (key, part) => {
    const chunk = cells.chunk(layer, key)
    if (!chunk) return
    for (let y = part.y; y < part.y + part.height; y++) {
      const from = indexInChunk(part.x, y)
      const to = (y - rect.y) * rect.width + part.x - rect.x
      for (let i = 0; i < part.width; i++) values[to + i] = chunk[from + i]!
    }
  })
  return values
}

/** The smallest rectangle round every cell that is not empty. */
export function paintedRect(cells: Cells, layers: Iterable<string>): Rect | undefined {
  let painted: Rect | undefined
  for (const layer of layers) {
    for (const key of cells.keys(layer)) {
      const chunk = cells.chunk(layer, key)
      const first = chunk?.findIndex(Boolean) ?? -1
      if (!chunk || first < 0) continue
      let columns = 0
      for (let i = first; i < CHUNK_CELLS; i++) if (chunk[i]) columns |= 1 << (i & 31)
      const left = 31 - Math.clz32(columns & -columns)
      const top = first >> 5
      const { x, y } = chunkRect(key)
      const height = (chunk.findLastIndex(Boolean) >> 5) - top + 1
      painted = union(painted, { x: x + left, y: y + top, width: 32 - Math.clz32(columns) - left, height })
    }
  }
  return painted
}

export type ChunksByLayer = Map<string, Map<number, Uint32Array>>

/** Cells in memory, for importers, templates and scripts to fill. It enforces the limits on cells. */
export class CellGrid implements Cells {
  private chunkCount = 0

  /** `chunks` survives structured cloning, so a grid can be rebuilt in a worker. */
  constructor(readonly chunks: ChunksByLayer = new Map()) {
    for (const layer of chunks.values()) this.chunkCount += layer.size
  }

  static copyOf(cells: Cells, layers: Iterable<string>): CellGrid {
    const chunks: ChunksByLayer = new Map()
    for (const layer of layers) {
      const copies = new Map<number, Uint32Array>()
      for (const key of cells.keys(layer)) {
        const chunk = cells.chunk(layer, key)
        if (chunk) copies.set(key, chunk.slice())
      }
      chunks.set(layer, copies)
    }
    return new CellGrid(chunks)
  }

  keys(layer: string): Iterable<number> {
    return this.chunks.get(layer)?.keys() ?? []
  }

  chunk(layer: string, key: number): Uint32Array | undefined {
    return this.chunks.get(layer)?.get(key)
  }

  set(layer: string, x: number, y: number, value: number): void {
    enforceRange({ x, y, width: 1, height: 1 })
    const key = chunkKeyAt(x, y)
    const chunk = this.chunk(layer, key) ?? (value === 0 ? undefined : this.allocate(layer, key))
    if (chunk) chunk[indexInChunk(x, y)] = value
  }

  setRun(layer: string, { x, y, length, value }: Run): void {
    for (let i = 0; i < length; i++) this.set(layer, x + i, y, value)
  }

  /** Writes a rectangle given row by row. Empty areas allocate nothing. */
  writeRect(layer: string, rect: Rect, values: ArrayLike<number>): void {
    enforceRange(rect)
    eachChunkIn(rect, (key, part) => {
      let chunk = this.chunk(layer, key)
      for (let y = part.y; y < part.y + part.height; y++) {
        const from = (y - rect.y) * rect.width + part.x - rect.x
        const to = indexInChunk(part.x, y)
        for (let i = 0; i < part.width; i++) {
          const value = values[from + i]!
          if (value) chunk ??= this.allocate(layer, key)
          if (chunk) chunk[to + i] = value
        }
      }
    })
  }

  private allocate(layer: string, key: number): Uint32Array {
    enforce('cells', ++this.chunkCount * CHUNK_CELLS)
    const chunk = new Uint32Array(CHUNK_CELLS)
    this.chunks.set(layer, (this.chunks.get(layer) ?? new Map<number, Uint32Array>()).set(key, chunk))
    return chunk
  }
}

/** Refuses a rectangle that reaches past the range of coordinates. */
export function enforceRange({ x, y, width, height }: Rect): void {
  enforce('coordinate', Math.max(-x, -y, x + width - 1, y + height - 1))
}

/** Reads many cells of one layer quickly. Make a new one after the layer changes. */
export function cellReader(cells: Cells, layer: string): (x: number, y: number) => number {
  let lastKey = NaN
  let chunk: Uint32Array | undefined
  return (x, y) => {
    const key = chunkKeyAt(x, y)
    if (key !== lastKey) chunk = cells.chunk(layer, (lastKey = key))
    return chunk ? chunk[indexInChunk(x, y)]! : 0
  }
}

/** Visits the cells that are not empty and are inside the bounds, chunk by chunk. */
export function eachPainted(
  { cells, bounds }: { cells: Cells; bounds: Rect | null },
  layer: string,
  visit: (x: number, y: number, value: number) => void,
): void {
  for (const key of [...cells.keys(layer)].sort((a, b) => a - b)) {
    const part = bounds ? intersect(bounds, chunkRect(key)) : chunkRect(key)
    const chunk = part && cells.chunk(layer, key)
    if (!part || !chunk) continue
    for (let y = part.y; y < part.y + part.height; y++) {
      for (let x = part.x; x < part.x + part.width; x++) {
        const value = chunk[indexInChunk(x, y)]!
        if (value) visit(x, y, value)
      }
    }
  }
}
