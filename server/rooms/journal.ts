import * as Y from 'yjs'
import { Signal } from '../../shared/signal.ts'
import type { Opened } from '../../shared/updates/stored-updates.ts'
import { LostRoom, type RoomRecord } from '../storage/store.ts'
import type { Services } from './services.ts'
import { BYTES_A_TURN, nextTurn } from './turn.ts'

// Yjs is pinned to one version, since this file clears its private lists of pending updates.

/** Updates that nobody has asked about are written this often. */
const WRITE_MILLISECONDS = 1000
const RETRY_MILLISECONDS = 1000
const LEAST_BYTES_TO_COMPACT = 128 * 1024

export type DocumentServices = Pick<Services, 'store' | 'log' | 'metrics'>

/** A document as the store gave it. */
export interface Stored extends Opened {
  record: RoomRecord
  seq: number
  updates: Uint8Array[]
}

/** Keeps a Yjs document of any kind in the store: one write at a time, in order, and again until it works. */
export class Journal {
  readonly doc: Y.Doc
  /** The store is refusing writes. */
  failing = false
  readonly failingChanged = new Signal()
  /** The document in memory must be left: another server has taken it, or a change to it failed half way. */
  readonly ended = new Signal()
  private readonly record: RoomRecord
  private seq: number
  private cachedState: Uint8Array | undefined
  private updates: Uint8Array[] = []
  private waiting: (() => void)[] = []
  private writing = false
  private lost = false
  private broken = false
  private onAbandon = () => {}
  private timer: NodeJS.Timeout | undefined
  private compactBytes: number
  private addedBytes: number
  private mustCompact: boolean

  constructor(
    private readonly services: DocumentServices,
    { doc, record, seq, updates, recovered }: Stored,
  ) {
    this.doc = doc
    this.record = record
    this.seq = seq
    const [first, ...added] = updates
    this.compactBytes = first?.length ?? 0
    this.addedBytes = added.reduce((sum, { length }) => sum + length, 0)
    this.mustCompact = recovered
    // What rests on nothing would be sent to every client, and each would send it back.
    doc.store.pendingStructs = doc.store.pendingDs = null
    doc.on('update', (update: Uint8Array) => {
      this.cachedState = undefined
      this.append(update)
    })
    if (recovered) {
      services.log.warn({ room: record.id }, 'A room held a damaged update, and was recovered without it')
      this.append(this.state())
    } else if (added.length === 0) this.cachedState = first
  }

  get busy(): boolean {
    return !this.lost && (this.writing || this.updates.length > 0)
  }

  /** The document can be trusted, and is still this server's. */
  get usable(): boolean {
    return !this.broken && !this.lost
  }

  /** At most twice what the document needs. */
  get storedBytes(): number {
    return this.compactBytes + this.addedBytes
  }

  /** All of the document as one update. */
  state(): Uint8Array {
    return (this.cachedState ??= Y.encodeStateAsUpdate(this.doc))
  }

  /** Makes a change that may fail half way, and says whether it was made. Nothing of a failed one is stored. */
  change(work: () => void, onFailure: (error: unknown) => void): boolean {
    if (!this.usable) return false
    const sound = this.updates.length
    try {
      work()
      return true
    } catch (error) {
      this.updates.length = sound
      this.broken = true
      this.services.log.warn(
        { room: this.record.id, err: error },
        'An update failed, so the room is read again from the store',
      )
      onFailure(error)
      this.ended.emit()
      return false
    }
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

  private append(update: Uint8Array): void {
    if (this.broken) return
    this.updates.push(update)
    this.addedBytes += update.length
    this.writeIn(WRITE_MILLISECONDS)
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
    const compacting =
      this.mustCompact || this.addedBytes > Math.max(LEAST_BYTES_TO_COMPACT, this.compactBytes)
    if (compacting) await nextTurn()
    const [updates, waiting] = [this.updates.splice(0), this.waiting.splice(0)]
    const whole = compacting && !this.broken ? this.state() : undefined
    if (whole) [this.compactBytes, this.addedBytes] = [whole.length, 0]
    if ((whole ? [whole] : updates).some(({ length }) => length > BYTES_A_TURN)) await nextTurn()
    const { store, log, metrics } = this.services
    const wasFailing = this.failing
    try {
      // Each try has a new number, since one that seemed to fail may have gone in.
      if (updates.length && !this.lost)
        await store.append(this.record, ++this.seq, whole ? [whole] : updates, !!whole)
      if (this.lost) return
      this.failing = false
      if (whole) this.mustCompact = false
      for (const callback of waiting) callback()
    } catch (error) {
      if (error instanceof LostRoom) {
        this.abandon()
        return this.ended.emit()
      }
      this.updates = [...(whole ? [whole] : updates), ...this.updates]
      this.waiting = [...waiting, ...this.waiting]
      this.failing = true
      metrics.failedSaves.inc()
      if (!wasFailing) log.error({ room: this.record.id, err: error }, 'The store refused a write')
    } finally {
      this.writing = false
    }
    if (this.failing !== wasFailing) this.failingChanged.emit()
    if (this.failing) this.writeIn(RETRY_MILLISECONDS)
    else if (this.waiting.length) void this.write()
    else if (this.updates.length) this.writeIn(WRITE_MILLISECONDS)
  }
}
