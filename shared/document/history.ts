import type * as Y from 'yjs'
import { Signal } from '../signal.ts'
import { CellUndo, type Traces } from './cell-undo.ts'
import type { Drafts } from './drafts.ts'
import type { Grid } from './grid.ts'
import type { Part, Records } from './records.ts'

const MOST_STEPS = 1000

interface Step {
  id: number
  cells: Traces
  /** By key: what to put back, and what must still be there. */
  leaves: Map<string, { before: string | undefined; after: string | undefined }>
  watchers: ((inEffect: boolean) => void)[]
}

const isEmpty = (step: Step): boolean => step.cells.size === 0 && step.leaves.size === 0

/** One person's edits, a step a gesture. Undo reverses only what is still theirs. */
export class History {
  /** A step, an undo or a redo is about to change anything. */
  readonly starting = new Signal()
  private readonly cells: CellUndo
  private readonly done: Step[] = []
  private readonly undone: Step[] = []
  private open: Step | undefined
  private steps = 0

  constructor(
    private readonly doc: Y.Doc,
    grid: Grid,
    private readonly records: Records,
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
    this.open = { id: ++this.steps, cells: new Map(), leaves: new Map(), watchers: [] }
  }

  end(): void {
    if (this.open && !isEmpty(this.open)) this.done.push(this.open)
    this.open = undefined
    if (this.done.length > MOST_STEPS) this.cells.forget(this.done.shift()!.id)
  }

  /** Takes back everything since `begin`. */
  cancel(): void {
    const step = this.open
    this.open = undefined
    if (!step) return
    this.doc.transact(() => this.reverse(step))
    this.cells.forget(step.id)
  }

  /** Runs edits as one transaction, and as one step unless a step is open. A step of its own is all or nothing. */
  step<Result>(edit: () => Result): Result {
    return this.doc.transact(() => {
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

  undo(): void {
    this.move(this.done, this.undone)
  }

  redo(): void {
    this.move(this.undone, this.done)
  }

  /** Tells a listener each time that the step which was finished last is undone or redone. */
  watchLast(listener: (inEffect: boolean) => void): void {
    this.done.at(-1)?.watchers.push(listener)
  }

  /** @internal */
  paint(layer: string, drafts: Drafts): void {
    this.record((step) => this.cells.paint(layer, drafts, this.doc.clientID, step.id, step.cells))
  }

  /** @internal */
  put(part: Part): void {
    this.record(({ leaves }) =>
      this.records.put(part, (key, before, after) => {
        const earlier = leaves.get(key)
        leaves.set(key, { before: earlier && earlier.after === before ? earlier.before : before, after })
      }),
    )
  }

  private record(edit: (step: Step) => void): void {
    this.step(() => {
      edit(this.open!)
      if (!isEmpty(this.open!)) for (const { id } of this.undone.splice(0)) this.cells.forget(id)
    })
  }

  private move(from: Step[], to: Step[]): void {
    this.end()
    this.starting.emit()
    const step = from.pop()
    if (step) this.doc.transact(() => to.push(this.reverse(step)))
    for (const watcher of step?.watchers ?? []) watcher(to === this.done)
  }

  private reverse({ id, cells, leaves, watchers }: Step): Step {
    const opposite: Step = { id, cells: this.cells.reverse(cells, id), leaves: new Map(), watchers }
    for (const [key, { before, after }] of leaves) {
      if (this.records.value(key) !== after) continue
      this.records.set(key, before)
      opposite.leaves.set(key, { before: after, after: before })
    }
    return opposite
  }
}
