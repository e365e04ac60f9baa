import { CLOSE } from '../../shared/connection/protocol.ts'
import { Signal } from '../../shared/signal.ts'
import type { ContentRule } from '../../shared/updates/admit.ts'
import type { RoomRecord } from '../storage/room-record.ts'
import { Journal, type DocumentServices, type Stored } from './journal.ts'
import type { Peer } from './peer.ts'
import { Relay } from './relay.ts'

/** A Yjs document of any kind while it is in memory: its `Journal` stores it, and its `Relay` shares it. */
export class LiveDocument {
  readonly record: RoomRecord
  readonly journal: Journal
  readonly relay: Relay
  /** Set once it starts to leave memory. Resolves when it has. */
  closed: Promise<void> | undefined
  /** Once it has left memory, just before `closed` resolves. */
  readonly unloaded = new Signal()
  private usedAt = performance.now()

  constructor(services: DocumentServices, stored: Stored, rule: ContentRule) {
    this.record = stored.record
    this.journal = new Journal(services, stored)
    this.relay = new Relay(this.journal, rule, services.metrics)
    this.journal.ended.on(() => void this.close(CLOSE.tryAgain))
  }

  /** Milliseconds since it was last used. 0 while anyone is in it, or anything is not saved. */
  get idleFor(): number {
    return this.relay.idle && !this.journal.busy ? performance.now() - this.usedAt : 0
  }

  /** All of the document as one update. */
  state(): Uint8Array {
    return this.journal.state()
  }

  /** Brings in whatever its sockets have sent. Call it before reading the document for a request. */
  current(): this {
    this.usedAt = performance.now()
    this.relay.catchUp()
    return this
  }

  /** The peer is in until its socket closes. */
  join(peer: Peer): void {
    peer.socket.on('message', (data, binary) =>
      binary ? this.relay.receive(peer, data as Buffer) : peer.close(CLOSE.malformed),
    )
    peer.socket.on('close', () => {
      this.usedAt = performance.now()
      this.relay.leave(peer)
    })
    this.relay.join(peer)
  }

  /** Closes its sockets and leaves memory. With `save`, only once all that it took is in the store. */
  close(code: number, save = true): Promise<void> {
    if (!save) this.journal.abandon()
    return (this.closed ??= this.shutDown(code))
  }

  /** While closing: clients' updates are all applied, and the server may make its last edits. */
  protected async beforeLastSave(): Promise<void> {}

  /** While closing. With `saved`, the document in memory is sound, and is what the store holds. */
  protected async afterLastSave(_saved: boolean): Promise<void> {}

  private async shutDown(code: number): Promise<void> {
    await this.relay.stop(code)
    await this.beforeLastSave()
    const written = await this.journal.finish()
    await this.afterLastSave(written && this.journal.usable)
    this.unloaded.emit()
  }
}
