import type * as Y from 'yjs'
import type { Message } from '../messages/message.ts'
import { nameOf } from '../records/record.ts'
import { Signal } from '../signal.ts'
import { CellUndo, type Traces } from './cell-undo.ts'
import type { ChunkWrites } from './chunk-writes.ts'
import type { Grid } from './grid.ts'
import { keyOf, type LeafAddress } from './leaf-map.ts'
import type { LevelBuilder } from '../records/level-builder.ts'
import type { LeafEdit, RecordStore } from './record-store.ts'
import type { Removals } from './removals.ts'
import { Reversal, type RecordEdits } from './reversal.ts'

const MOST_STEPS = 1000

interface Step extends RecordEdits {
  id: number
  cells: Traces
  watchers: ((inEffect: boolean) => void)[]
}

const isEmpty = (step: Step): boolean => step.cells.size === 0 && step.leaves.size === 0

const markersOf = ({ leaves }: RecordEdits): LeafEdit[] => [...leaves.values()].filter(({ entry }) => entry)

/** One person's edits, a step a gesture. Undo reverses only what is still theirs. */
export class UndoStack {
  /** A step, an undo or a redo is about to change anything. */
  readonly starting = new Signal()
  private readonly cells: CellUndo
  private readonly done: Step[] = []
  private readonly undone: Step[] = []
  private open: Step | undefined
  private steps = 0
  /** While a transaction runs, the markers that it has changed. */
  private markers: LeafAddress[] | undefined

  constructor(
    private readonly doc: Y.Doc,
    grid: Grid,
    private readonly records: RecordStore,
    private readonly builder: LevelBuilder,
    private readonly removals: Removals,
  ) {
    this.cells = new CellUndo(grid)
  }

  get canUndo(): boolean {
    return this.done.length > 0 || (this.open !== undefined && !isEmpty(this.open))
  }

  get canRedo(): boolean {
    return this.undone.length > 0
  }

  /** Everything from here to `end` is one step. Teammates see each edit as it is made. */
  begin(): void {
    this.end()
    this.starting.emit()
    this.open = { id: ++this.steps, cells: new Map(), leaves: new Map(), digests: new Map(), watchers: [] }
  }

  end(): void {
    if (this.open && !isEmpty(this.open)) this.done.push(this.withDigests(this.open))
    this.open = undefined
    if (this.done.length > MOST_STEPS) this.cells.forget(this.done.shift()!.id)
  }

  /** Takes back everything since `begin`. */
  cancel(): void {
    const step = this.open
    this.open = undefined
    if (!step) return
    this.reverse(step, false)
    this.cells.forget(step.id)
  }

  /** Runs edits as one transaction, and as one step unless a step is open. A step of its own is all or nothing. */
  step<Result>(edit: () => Result): Result {
    return this.transact(() => {
      if (this.open) return edit()
      this.begin()
      try {
        const result = edit()
        this.end()
        return result
      } catch (error) {
        this.cancel()
        throw error
      }
    })
  }

  /** Returns the reasons why some of the step stays, if any does. */
  undo(): Message[] {
    return this.move(this.done, this.undone)
  }

  redo(): Message[] {
    return this.move(this.undone, this.done)
  }

  /** Tells a listener each time that the step which was finished last is undone or redone. */
  watchLast(listener: (inEffect: boolean) => void): void {
    this.done.at(-1)?.watchers.push(listener)
  }

  /** @internal */
  paint(layer: string, writes: ChunkWrites): void {
    this.record((step) => this.cells.paint(layer, writes, this.doc.clientID, step.id, step.cells))
  }

  /** @internal */
  write(edit: (records: RecordStore) => LeafEdit[]): void {
    this.record(({ leaves }) => {
      for (const leaf of edit(this.records)) {
        const earlier = leaves.get(leaf.key)
        leaves.set(
          leaf.key,
          earlier && earlier.after === leaf.before ? { ...earlier, after: leaf.after } : leaf,
        )
        if (leaf.entry === 'reused') this.markers!.push(leaf, ...this.removals.overwrittenBy(leaf))
      }
    })
  }

  /** Removals are noted last, when all that leaves a removed layer has left it. */
  private transact<Result>(edit: () => Result): Result {
    if (this.markers) return edit()
    return this.doc.transact(() => {
      this.markers = []
      try {
        return edit()
      } finally {
        const { markers } = this
        this.markers = undefined
        this.removals.note(markers)
      }
    })
  }

  private record(edit: (step: Step) => void): void {
    this.step(() => {
      edit(this.open!)
      if (!isEmpty(this.open!)) for (const { id } of this.undone.splice(0)) this.cells.forget(id)
    })
  }

  private withDigests(step: Step): Step {
    for (const [key, leaf] of step.leaves)
      if (leaf.entry && this.removals.isThere(leaf)) step.digests.set(key, this.removals.digest(leaf))
    return step
  }

  private move(from: Step[], to: Step[]): Message[] {
    this.end()
    this.starting.emit()
    const step = from.pop()
    if (!step) return []
    const notes = this.transact(() => {
      const reversed = this.reverse(step, from === this.done)
      to.push(this.withDigests(reversed.opposite))
      return reversed.notes
    })
    for (const watcher of step.watchers) watcher(to === this.done)
    return notes
  }

  private reverse(step: Step, sparing: boolean): { opposite: Step; notes: Message[] } {
    return this.transact(() => {
      const layers = Array.from(step.cells.keys(), (id) => nameOf({ kind: 'layer', id }))
      // Taking back one's own work in something that is removed is no late work on it.
      const names = [...layers, ...Array.from(step.leaves.values(), ({ name }) => name)]
      const settled = this.removals.settledAround(names, (marker) => step.leaves.has(keyOf(marker)))
      const reversal = new Reversal(step, this.records, this.builder, this.removals)
      const traces = new Map([...step.cells].filter(([layer]) => !reversal.madeLayer(layer)))
      const cells = this.cells.reverse(traces, step.id)
      reversal.run(sparing)
      this.markers = this.markers!.concat(markersOf(reversal.opposite), settled)
      return { opposite: { ...step, ...reversal.opposite, cells }, notes: reversal.notes }
    })
  }
}
