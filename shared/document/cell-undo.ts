import { setIfUndefined } from 'lib0/map'
import { CHUNK_CELLS } from '../level/cells.ts'
import type { ChunkWrites } from './chunk-writes.ts'
import type { Chunk } from './chunk.ts'
import type { Section } from './entry.ts'
import type { Grid } from './grid.ts'
import { eachRun, encodeRuns, makeChunkBuffer, UNTOUCHED, type ChunkBuffer } from './runs.ts'
import { NOBODY, writerKey, type Writer } from './writer.ts'

/** The owner of a cell that one of our inverses gave back to someone else. */
const RESTORED = 0
/** The owner of a cell that someone else wrote. No trace ever expects it. */
const OTHERS = -1

/**
 * How to reverse a step, by layer and chunk: runs of the value to put back, with the owner that the cell must
 * still have and the owner that it will have afterwards. Later runs replace earlier ones.
 */
export type Traces = Map<string, Map<number, Uint8Array[]>>

/** One chunk's trace, laid out cell by cell. It and `cells` are scratch space, which every call uses afresh. */
const trace = { values: makeChunkBuffer(), expected: makeChunkBuffer(), restored: makeChunkBuffer() }
const cells = makeChunkBuffer()

/** What one writer puts back in one chunk. */
interface Inverse {
  writer: Writer
  values: ChunkBuffer
}

/** A step that is being reversed. It takes one revision for each owner, so that a writer alone tells whose value a cell shows. */
interface Reversing {
  step: number
  revisions: Map<number, number>
}

/**
 * Paints cells so that they can be undone. A cell's owner is the step whose value it shows. An inverse keeps
 * the cell's stamp and raises its revision, so it never beats a later paint, even one still on its way.
 */
export class CellUndo {
  private readonly owners = new Map<string, number>()
  private readonly writersOfStep = new Map<number, string[]>()
  private revision = 0

  constructor(private readonly grid: Grid) {}

  paint(layer: string, writes: ChunkWrites, client: number, step: number, traces: Traces): void {
    const sections: Section[] = []
    for (const [key, fill] of writes) {
      fill(cells.fill(UNTOUCHED))
      const bytes = encodeRuns(cells)
      if (bytes.length > 0) sections.push({ key, bytes })
    }
    if (sections.length === 0) return
    const covered = sections.map(({ key, bytes }) => this.traceOf(bytes, this.grid.read(layer, key), step))
    const writer = { stamp: this.grid.highestStamp + 1, client, revision: 0 }
    this.grid.patch(layer, writer, sections)
    this.own(writer, step, step)
    sections.forEach(({ key }, i) => addTrace(traces, layer, key, covered[i]!))
  }

  /** Reverses what is still the step's own, and returns how to reverse that in turn. */
  reverse(traces: Traces, step: number): Traces {
    const opposite: Traces = new Map()
    const reversing: Reversing = { step, revisions: new Map() }
    for (const [layer, chunks] of traces) {
      const patches = new Map<string, { writer: Writer; sections: Section[] }>()
      for (const [key, runs] of chunks) {
        const chunk = this.grid.read(layer, key)
        if (!chunk) continue
        const { inverses, oppositeRuns } = this.reverseChunk(chunk, runs, reversing)
        addTrace(opposite, layer, key, oppositeRuns)
        for (const [name, { writer, values }] of inverses)
          setIfUndefined(patches, name, () => ({ writer, sections: [] as Section[] })).sections.push({
            key,
            bytes: encodeRuns(values),
          })
      }
      for (const { writer, sections } of patches.values()) this.grid.patch(layer, writer, sections)
    }
    return opposite
  }

  /** Call it when a step can no longer be undone or redone. */
  forget(step: number): void {
    for (const name of this.writersOfStep.get(step) ?? []) this.owners.delete(name)
    this.writersOfStep.delete(step)
  }

  /** What some runs are about to cover. A cell that the step has painted already keeps its first trace. */
  private traceOf(runs: Uint8Array, chunk: Chunk | undefined, step: number): Uint8Array {
    const { values, expected, restored } = trace
    const ownerOf = this.ownerFinder()
    values.fill(UNTOUCHED)
    eachRun(runs, (start, end) => {
      expected.fill(step, start, end)
      if (!chunk) {
        values.fill(0, start, end)
        restored.fill(RESTORED, start, end)
        return
      }
      for (let i = start; i < end; i++) {
        const owner = ownerOf(chunk.writerAt(i))
        if (owner === step) continue
        values[i] = chunk.values[i]!
        restored[i] = Math.max(owner, RESTORED)
      }
    })
    return encodeRuns(values, [expected, restored])
  }

  /** What to write over the cells that still have the owner that their trace expects. */
  private reverseChunk(chunk: Chunk, runs: readonly Uint8Array[], reversing: Reversing) {
    const { values, expected, restored } = layOut(runs)
    const ownerOf = this.ownerFinder()
    const inverses = new Map<string, Inverse>()
    const covered = cells.fill(UNTOUCHED)
    // Neighbouring cells mostly go to the same inverse.
    let last: { over: Writer; owner: number; inverse: Inverse } | undefined
    for (let i = 0; i < CHUNK_CELLS; i++) {
      const over = chunk.writerAt(i)
      if (values[i] === UNTOUCHED || ownerOf(over) !== expected[i]) continue
      const owner = restored[i]!
      if (last?.over !== over || last.owner !== owner) {
        const writer = this.inverseWriter(over, owner, reversing)
        last = {
          over,
          owner,
          inverse: setIfUndefined(inverses, writerKey(writer), () => ({ writer, values: makeChunkBuffer() })),
        }
      }
      last.inverse.values[i] = values[i]!
      covered[i] = chunk.values[i]!
    }
    return { inverses, oppositeRuns: encodeRuns(covered, [restored, expected]) }
  }

  /** Just above the writer that it goes over, and standing for `owner` from now on. */
  private inverseWriter(over: Writer, owner: number, { step, revisions }: Reversing): Writer {
    const writer = { ...over, revision: setIfUndefined(revisions, owner, () => ++this.revision) }
    this.own(writer, owner, step)
    return writer
  }

  /** Remembers whose values a writer shows, for as long as that step, or else the one that made it, is kept. */
  private own(writer: Writer, owner: number, step: number): void {
    const name = writerKey(writer)
    if (this.owners.has(name)) return
    this.owners.set(name, owner)
    setIfUndefined(this.writersOfStep, this.writersOfStep.has(owner) ? owner : step, (): string[] => []).push(
      name,
    )
  }

  /** Neighbouring cells mostly share a writer, so the last answer is kept. */
  private ownerFinder(): (writer: Writer) => number {
    let [last, owner] = [NOBODY, OTHERS]
    return (writer) => {
      if (writer !== last) owner = this.owners.get(writerKey((last = writer))) ?? OTHERS
      return owner
    }
  }
}

function layOut(runs: readonly Uint8Array[]): typeof trace {
  const { values, expected, restored } = trace
  values.fill(UNTOUCHED)
  for (const bytes of runs)
    eachRun(bytes, (from, to, value) => values.fill(value, from, to), [expected, restored])
  return trace
}

function addTrace(traces: Traces, layer: string, key: number, runs: Uint8Array): void {
  if (runs.length === 0) return
  const chunks = setIfUndefined(traces, layer, () => new Map<number, Uint8Array[]>())
  setIfUndefined(chunks, key, (): Uint8Array[] => []).push(runs)
}
