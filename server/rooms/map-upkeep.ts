import type { MaintainedLevel } from './maintained-level.ts'
import { Signal } from '../../shared/signal.ts'
import type { Journal } from './journal.ts'
import { nextTurn } from './turn.ts'

/** Patches are folded once there are this many, or once painting pauses. */
const FOLD = { patches: 4000, quietMilliseconds: 2000, chunksAtOnce: 12 }
const PARTS_AT_ONCE = 100

/** The server's own edits to a map: numbering and folding. They go a little at a time, so other rooms get their turn. */
export class MapUpkeep {
  /** Present until every new layer and object has its number. */
  numbering: Promise<void> | undefined
  /** After numbering that took several turns. */
  readonly numbered = new Signal()
  /** A fold is being made, which changes no cell. */
  folding = false
  private stopped = false
  private nextFold: NodeJS.Immediate | undefined
  private readonly foldTimer = setTimeout(() => this.fold(), FOLD.quietMilliseconds)

  constructor(
    private readonly document: MaintainedLevel,
    private readonly journal: Journal,
  ) {
    this.number()
  }

  afterEdit(): void {
    this.number()
    if (this.stopped) return
    if (this.document.unfoldedPatches >= FOLD.patches) this.fold()
    else this.foldTimer.refresh()
  }

  /** Folding stops at once. Numbering goes on to its end, since the level file needs it. */
  stopFolding(): void {
    this.stopped = true
    clearTimeout(this.foldTimer)
    clearImmediate(this.nextFold)
  }

  private number(): void {
    const more = () => this.journal.usable && this.document.numberNewItems(PARTS_AT_ONCE)
    if (this.numbering || !more()) return
    this.numbering = (async () => {
      do await nextTurn()
      while (more())
      this.numbering = undefined
      this.numbered.emit()
    })()
  }

  private fold(): void {
    clearImmediate(this.nextFold)
    if (!this.journal.usable) return
    this.folding = true
    const more = this.document.fold(FOLD.chunksAtOnce)
    this.folding = false
    if (more) this.nextFold = setImmediate(() => this.fold())
  }
}
