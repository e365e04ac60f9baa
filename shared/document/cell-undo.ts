import { CHUNK_CELLS } from '../level/cells.ts'
import type { Drafts } from './drafts.ts'
import type { Section } from './entry.ts'
import type { Grid } from './grid.ts'
import { eachRun, encodeRuns, makeDraft, UNTOUCHED, type Draft } from './runs.ts'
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

const [draft, values, expected, restored] = [makeDraft(), makeDraft(), makeDraft(), makeDraft()]

/**
 * Paints cells so that they can be undone. A cell's owner is the step whose value it shows. An inverse keeps
 * the cell's stamp and raises its revision, so it never beats a later paint, even one still on its way.
 */
export class CellUndo {
  private readonly owners = new Map<string, number>()
  private readonly writersOfStep = new Map<number, string[]>()
  private revision = 0

  constructor(private readonly grid: Grid) {}

  paint(layer: string, drafts: Drafts, client: number, step: number, traces: Traces): void {
    const sections: Section[] = []
    const before: Section[] = []
    for (const [key, fill] of drafts) {
      fill(draft.fill(UNTOUCHED))
      const bytes = encodeRuns(draft)
      if (bytes.length === 0) continue
      sections.push({ key, bytes })
      const chunk = this.grid.read(layer, key)
      const ownerOf = this.ownerFinder()
      values.fill(UNTOUCHED)
      eachRun(bytes, (start, end) => {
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
      before.push({ key, bytes: encodeRuns(values, [expected, restored]) })
    }
    if (sections.length === 0) return
    const writer = { stamp: this.grid.highestStamp + 1, client, revision: 0 }
    this.grid.patch(layer, writer, sections)
    this.own(writer, step, step)
    for (const { key, bytes } of before) addTrace(traces, layer, key, bytes)
  }

  /** Reverses what is still the step's own, and returns how to reverse that in turn. */
  reverse(traces: Traces, step: number): Traces {
    const opposite: Traces = new Map()
    const revisions = new Map<number, number>()
    for (const [layer, chunks] of traces) {
      const patches = new Map<string, { writer: Writer; sections: Section[] }>()
      for (const [key, runs] of chunks) {
        const chunk = this.grid.read(layer, key)
        if (!chunk) continue
        values.fill(UNTOUCHED)
        for (const bytes of runs)
          eachRun(bytes, (from, to, value) => values.fill(value, from, to), [expected, restored])
        const ownerOf = this.ownerFinder()
        const inverses = new Map<string, { writer: Writer; cells: Draft }>()
        let last: { over: Writer; owner: number; cells: Draft } | undefined
        draft.fill(UNTOUCHED)
        for (let i = 0; i < CHUNK_CELLS; i++) {
          const over = chunk.writerAt(i)
          if (values[i] === UNTOUCHED || ownerOf(over) !== expected[i]) continue
          const owner = restored[i]!
          if (last?.over !== over || last.owner !== owner) {
            // One revision for each owner, so that a writer alone tells whose value a cell shows.
            if (!revisions.has(owner)) revisions.set(owner, ++this.revision)
            const writer = { ...over, revision: revisions.get(owner)! }
            const name = writerKey(writer)
            if (!inverses.has(name)) inverses.set(name, { writer, cells: makeDraft() })
            this.own(writer, owner, step)
            last = { over, owner, cells: inverses.get(name)!.cells }
          }
          last.cells[i] = values[i]!
          draft[i] = chunk.values[i]!
        }
        addTrace(opposite, layer, key, encodeRuns(draft, [restored, expected]))
        for (const [name, { writer, cells }] of inverses) {
          if (!patches.has(name)) patches.set(name, { writer, sections: [] })
          patches.get(name)!.sections.push({ key, bytes: encodeRuns(cells) })
        }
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

  private own(writer: Writer, owner: number, step: number): void {
    const name = writerKey(writer)
    if (this.owners.has(name)) return
    this.owners.set(name, owner)
    const keeper = this.writersOfStep.has(owner) ? owner : step
    if (!this.writersOfStep.has(keeper)) this.writersOfStep.set(keeper, [])
    this.writersOfStep.get(keeper)!.push(name)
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

function addTrace(traces: Traces, layer: string, key: number, runs: Uint8Array): void {
  if (runs.length === 0) return
  const chunks = traces.get(layer) ?? new Map<number, Uint8Array[]>()
  if (!chunks.has(key)) chunks.set(key, [])
  chunks.get(key)!.push(runs)
  traces.set(layer, chunks)
}
