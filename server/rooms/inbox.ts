import pLimit from 'p-limit'
import * as Y from 'yjs'
import { enforce } from '../../shared/level/limits.ts'
import { Signal } from '../../shared/signal.ts'
import { admitUpdate, type Admitted, type ContentRule } from '../../shared/updates/admit.ts'
import { finish, type Steps } from '../../shared/updates/steps.ts'
import { isHeapFull, mayGrow } from './heap.ts'
import type { Journal } from './journal.ts'
import type { Peer } from './peer.ts'
import { Overloaded, withTimeLimit } from './time-limit.ts'
import { BYTES_A_TURN, finishInTurns, nextTurn } from './turn.ts'

/** Updates up to `batched` share a transaction. Past `timed` one is watched, and past `huge` it waits for other rooms'. */
const BYTES = { timed: 512, batched: 32 * 1024, huge: 1024 * 1024 }
/** Reading a huge update takes many times its size in memory. */
const hugeInTurn = pLimit(2)

const NO_MEMORY = 'The server is short of memory.'

interface Arrival {
  peer: Peer
  update: Uint8Array
}

const isBatched = ({ update }: Arrival) => update.length <= BYTES.batched

/** Admits and applies a document's updates in the order that they arrived. A transaction's origin is its one sender. */
export class Inbox {
  /** After each batch and each large update, with those who sent it. */
  readonly applied = new Signal<Set<Peer>>()
  /** Present while a large update is being applied, over several turns. */
  working: Promise<void> | undefined
  private queue: (Arrival | (() => void))[] = []

  constructor(
    private readonly journal: Journal,
    private readonly rule: ContentRule,
  ) {}

  get empty(): boolean {
    return this.queue.length === 0 && !this.working
  }

  /** `applyNext` has something to do. */
  get ready(): boolean {
    return this.queue.length > 0 && !this.working
  }

  add(peer: Peer, update: Uint8Array): void {
    peer.addWaiting(update.length)
    this.queue.push({ peer, update })
  }

  /** Calls back after all that has arrived so far, and ahead of what arrives later. */
  addCallback(callback: () => void): void {
    this.queue.push(callback)
  }

  /** One turn's work. Call it only when `ready`. */
  applyNext(): void {
    const next = this.queue[0]!
    if (typeof next === 'object' && isBatched(next)) return this.applyBatch(this.takeBatch())
    this.queue.shift()
    if (typeof next === 'function') return this.journal.usable ? next() : undefined
    const applying =
      next.update.length > BYTES.huge ? hugeInTurn(() => this.applyLarge(next)) : this.applyLarge(next)
    this.working = applying.then(() => {
      this.working = undefined
      this.done([next])
    })
  }

  private takeBatch(): Arrival[] {
    const batch: Arrival[] = []
    let bytes = 0
    for (const entry of this.queue) {
      if (typeof entry === 'function' || !isBatched(entry) || bytes > BYTES_A_TURN) break
      batch.push(entry)
      bytes += entry.update.length
    }
    this.queue = this.queue.slice(batch.length)
    return batch
  }

  private applyBatch(batch: Arrival[]): void {
    const { doc } = this.journal
    if (isHeapFull()) for (const { peer } of batch) peer.askToSyncAgain(NO_MEMORY)
    let sender = batch[0]!.peer
    const origin = batch.every(({ peer }) => peer === sender) ? sender : null
    const apply = () =>
      doc.transact(() => {
        for (const arrival of batch) {
          sender = arrival.peer
          const admitted = finish(this.admit(arrival))
          for (const slice of admitted?.slices ?? []) Y.applyUpdate(doc, slice)
          admitted?.verify()
          if (admitted?.complete === false) sender.askToSyncAgain()
        }
      }, origin)
    const timed = batch.some(({ update }) => update.length > BYTES.timed)
    this.journal.change(timed ? () => withTimeLimit(apply) : apply, (error) => reportFailure(sender, error))
    this.done(batch)
  }

  private async applyLarge(arrival: Arrival): Promise<void> {
    const { peer } = arrival
    await nextTurn()
    const admitted = await finishInTurns(this.admit(arrival), () => this.hasHeapFor(arrival))
    for (const slice of admitted?.slices ?? []) {
      if (!this.hasHeapFor(arrival)) return
      const apply = () =>
        withTimeLimit(() => {
          Y.applyUpdate(this.journal.doc, slice, peer)
          admitted?.verify()
        })
      if (!this.journal.change(apply, (error) => reportFailure(peer, error))) return
      await nextTurn()
    }
    if (admitted?.complete === false) peer.askToSyncAgain()
  }

  /** Undefined for an update that is refused, which has then changed nothing. */
  private *admit({ peer, update }: Arrival): Steps<Admitted | undefined> {
    if (peer.refused || !this.journal.usable) return undefined
    try {
      const admitted = yield* admitUpdate(this.journal.doc, update, this.rule)
      if (admitted.addedBytes) enforce('roomBytes', this.journal.storedBytes + admitted.addedBytes)
      return admitted
    } catch (error) {
      peer.refuse(error)
      return undefined
    }
  }

  /** If not, what is applied so far stays, and its sender brings the rest later. */
  private hasHeapFor({ peer, update }: Arrival): boolean {
    if (mayGrow(this.journal.storedBytes + update.length)) return true
    peer.askToSyncAgain(NO_MEMORY)
    return false
  }

  private done(arrivals: Arrival[]): void {
    for (const { peer, update } of arrivals) peer.addWaiting(-update.length)
    if (this.journal.usable) this.applied.emit(new Set(arrivals.map(({ peer }) => peer)))
  }
}

function reportFailure(peer: Peer, error: unknown): void {
  if (error instanceof Overloaded) peer.askToSyncAgain(error.message)
  else peer.refuse(error)
}
