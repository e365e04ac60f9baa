import { deflateSync, inflateSync } from 'fflate'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { CHUNK_CELLS } from '../level/cells.ts'
import { eachRun } from './runs.ts'
import { compareWriters, NOBODY, type Writer } from './writer.ts'

/** More than any honest body needs, compressed or not. */
export const LARGEST_BODY = 48 * 1024
const inflated = new Uint8Array(LARGEST_BODY)

/** Writes the distinct items, then which of them each cell has, unless there is only one. */
function writeTable(
  encoder: encoding.Encoder,
  cells: ArrayLike<number>,
  write: (item: number) => void,
): void {
  const places = new Map<number, number>()
  const indexes = new Uint16Array(CHUNK_CELLS)
  for (let i = 0, place = 0; i < CHUNK_CELLS; i++) {
    const item = cells[i]!
    if (i === 0 || item !== cells[i - 1]) {
      place = places.get(item) ?? places.size
      if (place === places.size) places.set(item, place)
    }
    indexes[i] = place
  }
  encoding.writeVarUint(encoder, places.size)
  for (const item of places.keys()) write(item)
  if (places.size === 1) return
  // Items are listed in order of first use, so 0 can stand for "the next one", which deflates to nothing.
  let used = 0
  for (const index of indexes) {
    encoding.writeVarUint(encoder, index === used ? 0 : index + 1)
    if (index === used) used++
  }
}

function readTable<Item>(
  decoder: decoding.Decoder,
  read: () => Item,
  indexes: Uint16Array | Uint32Array,
): Item[] {
  const size = decoding.readVarUint(decoder)
  if (!(size >= 1 && size <= CHUNK_CELLS)) throw new RangeError('A table has an impossible size')
  const items = Array.from({ length: size }, read)
  for (let i = 0, used = 0; size > 1 && i < CHUNK_CELLS; i++) {
    const index = (decoding.readVarUint(decoder) || ++used) - 1
    if (!(index < size)) throw new RangeError('A cell points outside its table')
    indexes[i] = index
  }
  return items
}

/** 32×32 cells of one layer, each with its value and its writer. */
export class Chunk {
  readonly values = new Uint32Array(CHUNK_CELLS)
  private readonly writerIndexes = new Uint16Array(CHUNK_CELLS)
  private writers: Writer[] = [NOBODY]

  /** Cells as a new room starts with them: one writer for all. */
  static of(values: Uint32Array, writer: Writer): Chunk {
    const chunk = new Chunk()
    chunk.values.set(values)
    chunk.writers = [writer]
    return chunk
  }

  /** A malformed body reads as an empty chunk on every replica. */
  static decode(body: Uint8Array, highestStamp: number): Chunk {
    const chunk = new Chunk()
    if (body.length > LARGEST_BODY) return chunk
    try {
      const decoder = decoding.createDecoder(inflateSync(body, { out: inflated.fill(0) }))
      const next = () => {
        const number = decoding.readVarUint(decoder)
        if (!Number.isSafeInteger(number)) throw new RangeError('A number is too large')
        return number
      }
      const { values } = chunk
      const palette = readTable(decoder, next, values)
      for (let i = 0; i < CHUNK_CELLS; i++) values[i] = palette[values[i]!]!
      const readWriter = () => ({ stamp: highestStamp - next(), client: next(), revision: next() })
      chunk.writers = readTable(decoder, readWriter, chunk.writerIndexes)
      return chunk.writers.every(({ stamp }) => stamp >= 0) ? chunk : new Chunk()
    } catch {
      return new Chunk()
    }
  }

  /** The body is a table of values and a table of writers (age, client, revision), deflated. */
  encode(): { stamp: number; body: Uint8Array } {
    let stamp = 1
    for (const index of this.writerIndexes) stamp = Math.max(stamp, this.writers[index]!.stamp)
    const body = encoding.encode((encoder) => {
      writeTable(encoder, this.values, (value) => encoding.writeVarUint(encoder, value))
      writeTable(encoder, this.writerIndexes, (index) => {
        const writer = this.writers[index]!
        encoding.writeVarUint(encoder, stamp - writer.stamp)
        encoding.writeVarUint(encoder, writer.client)
        encoding.writeVarUint(encoder, writer.revision)
      })
    })
    return { stamp, body: deflateSync(body, { level: 1, mem: 2 }) }
  }

  writerAt(index: number): Writer {
    return this.writers[this.writerIndexes[index]!]!
  }

  applyRuns(runs: Uint8Array, writer: Writer): void {
    this.dropUnusedWriters()
    const place = this.writers.push(writer) - 1
    const { values, writerIndexes } = this
    // Neighbouring cells mostly share a writer, so one comparison serves many.
    let beaten = -1
    eachRun(runs, (start, end, value) => {
      for (let i = start; i < end; i++) {
        if (writerIndexes[i] !== beaten && compareWriters(writer, this.writerAt(i)) <= 0)
          this.offer(i, value, place)
        else {
          beaten = writerIndexes[i]!
          values[i] = value
          writerIndexes[i] = place
        }
      }
    })
  }

  merge(other: Chunk): void {
    this.dropUnusedWriters()
    const first = this.writers.length
    this.writers.push(...other.writers)
    for (let i = 0; i < CHUNK_CELLS; i++) this.offer(i, other.values[i]!, first + other.writerIndexes[i]!)
  }

  /** No honest pair of entries gives one writer two values, but the order must be total for any pair. */
  private offer(index: number, value: number, place: number): void {
    if ((compareWriters(this.writers[place]!, this.writerAt(index)) || value - this.values[index]!) <= 0)
      return
    this.values[index] = value
    this.writerIndexes[index] = place
  }

  private dropUnusedWriters(): void {
    if (this.writers.length < 2 * CHUNK_CELLS) return
    const used = [...new Set(this.writerIndexes)]
    const places = new Map(used.map((index, place) => [index, place]))
    this.writers = used.map((index) => this.writers[index]!)
    this.writerIndexes.set(this.writerIndexes.map((index) => places.get(index)!))
  }
}
