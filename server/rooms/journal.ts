import { LostRoom, type RoomRecord } from '../storage/store.ts'
import type { Services } from './services.ts'
import { BYTES_A_TURN, nextTurn } from './turn.ts'

/** Updates that nobody has asked about are written this often. */
const WRITE_MILLISECONDS = 1000
const RETRY_MILLISECONDS = 1000
const LEAST_BYTES_TO_COMPACT = 128 * 1024

interface Owner {
  record: RoomRecord
  /** All of the document as one update, or undefined if it cannot be trusted. */
  state(): Uint8Array | undefined
  onFailing(): void
  onLost(): void
}

/** Gets a room's updates into the store: one write at a time, in order, and again until it works. */
export class Journal {
  failing = false
  private updates: Uint8Array[] = []
  private waiting: (() => void)[] = []
  private writing = false
  private lost = false
  private onAbandon = () => {}
  private timer: NodeJS.Timeout | undefined
  private compactBytes: number
  private addedBytes: number

  constructor(
    private readonly services: Services,
    private readonly owner: Owner,
    private seq: number,
    [first, ...added]: Uint8Array[],
  ) {
    this.compactBytes = first?.length ?? 0
    this.addedBytes = added.reduce((sum, { length }) => sum + length, 0)
  }

  get busy(): boolean {
    return !this.lost && (this.writing || this.updates.length > 0)
  }

  append(update: Uint8Array): void {
    this.updates.push(update)
    this.addedBytes += update.length
    this.writeIn(WRITE_MILLISECONDS)
  }

  /** Calls back once everything so far is on disk. It never does if another server has taken the room. */
  whenSaved(callback: () => void): void {
    if (this.lost) return
    if (!this.busy) return callback()
    this.waiting.push(callback)
    if (!this.failing) void this.write()
  }

  /** Resolves with true once everything is on disk, or with false if it is given up. */
  finish(): Promise<boolean> {
    return new Promise((resolve) => {
      if (this.lost) resolve(false)
      this.onAbandon = () => resolve(false)
      this.whenSaved(() => resolve(true))
    })
  }

  /** Gives up whatever is not written. Its senders were never told that it was saved, and will send it again. */
  abandon(): void {
    this.lost = true
    this.onAbandon()
    clearTimeout(this.timer)
  }

  private writeIn(milliseconds: number): void {
    if (!this.lost) this.timer ??= setTimeout(() => void this.write(true), milliseconds)
  }

  private async write(timed = false): Promise<void> {
    if (timed) this.timer = undefined
    if (this.writing || this.lost) return
    clearTimeout(this.timer)
    this.timer = undefined
    this.writing = true
    const compacting = this.addedBytes > Math.max(LEAST_BYTES_TO_COMPACT, this.compactBytes)
    if (compacting) await nextTurn()
    const [updates, waiting] = [this.updates.splice(0), this.waiting.splice(0)]
    const whole = compacting ? this.owner.state() : undefined
    if (whole) [this.compactBytes, this.addedBytes] = [whole.length, 0]
    if ((whole ? [whole] : updates).some(({ length }) => length > BYTES_A_TURN)) await nextTurn()
    const { store, log, metrics } = this.services
    const wasFailing = this.failing
    try {
      // Each try has a new number, since one that seemed to fail may have gone in.
      if (updates.length && !this.lost)
        await store.append(this.owner.record, ++this.seq, whole ? [whole] : updates, !!whole)
      if (this.lost) return
      this.failing = false
      for (const callback of waiting) callback()
    } catch (error) {
      if (error instanceof LostRoom) return this.owner.onLost()
      this.updates = [...(whole ? [whole] : updates), ...this.updates]
      this.waiting = [...waiting, ...this.waiting]
      this.failing = true
      metrics.failedSaves.inc()
      if (!wasFailing) log.error({ room: this.owner.record.id, err: error }, 'The store refused a write')
    } finally {
      this.writing = false
    }
    if (this.failing !== wasFailing) this.owner.onFailing()
    if (this.failing) this.writeIn(RETRY_MILLISECONDS)
    else if (this.waiting.length) void this.write()
    else if (this.updates.length) this.writeIn(WRITE_MILLISECONDS)
  }
}
