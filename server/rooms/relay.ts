import * as decoding from 'lib0/decoding'
import { messageYjsSyncStep1, messageYjsSyncStep2, messageYjsUpdate } from 'y-protocols/sync'
import * as Y from 'yjs'
import {
  CHECKPOINTS,
  CLOSE,
  encodeSaved,
  MESSAGE,
  type Checkpoint,
} from '../../shared/connection/protocol.ts'
import { FORMAT_MAP, formatOf } from '../../shared/document/format.ts'
import { inspectUpdate } from '../../shared/document/inspect.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import { UserError } from '../../shared/messages/message.ts'
import { joined } from '../joined.ts'
import { frame } from './frames.ts'
import type { Peer } from './peer.ts'
import { Presence } from './presence.ts'
import { BYTES_A_TURN, nextTurn } from './turn.ts'

const LONGEST_BATCH_MILLISECONDS = 16
/** A batch costs a write to each socket, so the more sockets, the longer it is worth waiting. */
const MILLISECONDS_A_SOCKET = 0.25
/** Answering a Step 1 can mean sending the whole map. */
const STEP_ONE_COST = 500

const syncMessage = (type: number, bytes: Uint8Array) => joined([MESSAGE.sync, type, bytes.length], bytes)

function rest(decoder: decoding.Decoder): Uint8Array {
  const length = decoding.readVarUint(decoder)
  if (length !== decoder.arr.length - decoder.pos)
    throw new RangeError('A message is not the length that it declares')
  return decoder.arr.subarray(decoder.pos)
}

interface Owner {
  /** All of the document as one update. */
  state(): Uint8Array
  whenSaved(callback: () => void): void
  checkpoint(reason: Checkpoint): void
  /** Called inside each batch, after the updates of these people. */
  onBatch(authors: string[]): void
  onDelay(seconds: number): void
  /** An update failed half way, so the document in memory cannot be trusted. */
  onBroken(error: unknown): void
}

/** The y-websocket protocol for one room: the handshake, and passing edits and presence on in batches. */
export class Relay {
  readonly peers = new Set<Peer>()
  private readonly presence = new Presence()
  private inbox: { peer: Peer; update: Uint8Array }[] = []
  private outbox: Uint8Array[] = []
  private waitingSince: number | undefined
  private flushedAt = 0
  private stopped = false

  constructor(
    private readonly document: LevelDocument,
    private readonly owner: Owner,
  ) {
    document.doc.getMap(FORMAT_MAP).observe(() => {
      const format = formatOf(document.doc)
      for (const peer of this.peers) {
        if (peer.outdated || peer.newestFormat >= format) continue
        peer.outdated = true
        this.askForEdits(peer)
      }
    })
  }

  join(peer: Peer): void {
    this.peers.add(peer)
    peer.outdated = peer.newestFormat < formatOf(this.document.doc)
    this.askForEdits(peer)
  }

  leave(peer: Peer): void {
    this.peers.delete(peer)
    this.presence.remove(peer)
    this.flushSoon()
  }

  /** A message that makes no sense closes its socket and changes nothing. */
  receive(peer: Peer, message: Uint8Array): void {
    if (!peer.open || this.stopped) return
    try {
      this.read(peer, decoding.createDecoder(message))
    } catch (error) {
      peer.close(error instanceof UserError ? CLOSE.tooLarge : CLOSE.malformed)
    }
  }

  /** Takes an update that the document has just made, from a batch or of its own. */
  publish(update: Uint8Array): void {
    this.outbox.push(syncMessage(messageYjsUpdate, update))
    this.flushSoon()
  }

  /** Applies all that has arrived as one transaction, and sends the result on. */
  flush(): void {
    if (this.waitingSince === undefined || this.stopped) return
    const inbox = this.inbox.splice(0)
    const editors = new Set(inbox.map(({ peer }) => peer))
    const earlier = this.outbox.length
    if (inbox.length && !this.apply(inbox)) return
    const relayed = Math.min(1, this.outbox.length - earlier)
    if (inbox.length) this.owner.onBatch(Array.from(editors, (peer) => this.presence.nameOf(peer)))
    const moved = this.presence.takeChanges()
    const updates = this.outbox.splice(0)
    const frames = frame(...updates, ...(moved ? [moved.message] : []))
    // A batch is not sent back to a socket that all of it came from.
    const sources = new Set<Peer | 'several' | 'server'>(editors)
    if (updates.length > relayed) sources.add('server')
    if (moved) sources.add(moved.from ?? 'several')
    for (const peer of this.peers) {
      const echo = sources.size === 1 && sources.has(peer)
      if (peer.answered && !peer.outdated && frames.length && !echo) peer.send(frames)
      if (peer.synced && peer.counter !== undefined) this.acknowledge(peer, peer.counter)
    }
    this.flushedAt = performance.now()
    this.owner.onDelay((this.flushedAt - this.waitingSince) / 1000)
    this.waitingSince = undefined
  }

  stop(code: number): void {
    this.stopped = true
    for (const peer of this.peers) peer.close(code)
  }

  private read(peer: Peer, decoder: decoding.Decoder): void {
    const type = decoding.readVarUint(decoder)
    peer.spend(1)
    // A copy, since Yjs would read past the end of a view, into whatever else its buffer holds.
    if (type === MESSAGE.sync)
      return this.readSync(peer, decoding.readVarUint(decoder), new Uint8Array(rest(decoder)))
    if (type === MESSAGE.queryAwareness) return peer.send(frame(this.presence.all))
    if (type === MESSAGE.awareness) this.presence.receive(peer, rest(decoder))
    else if (type === MESSAGE.saved) peer.counter = decoding.readVarUint(decoder)
    else if (type === MESSAGE.checkpoint) {
      const text = decoding.readVarString(decoder)
      const reason = CHECKPOINTS.find((name) => name === text)
      this.flush()
      if (reason && peer.role !== 'view') this.owner.checkpoint(reason)
    } else throw new RangeError('A message has an unknown type')
    this.flushSoon()
  }

  private readSync(peer: Peer, step: number, bytes: Uint8Array): void {
    if (step === messageYjsSyncStep1) {
      peer.spend(STEP_ONE_COST)
      this.flush()
      if (peer.outdated) return
      const missing = Y.decodeStateVector(bytes).size
        ? Y.encodeStateAsUpdate(this.document.doc, bytes)
        : this.owner.state()
      peer.answered = true
      return peer.send(frame(syncMessage(messageYjsSyncStep2, missing), this.presence.all))
    }
    if (step !== messageYjsSyncStep2 && step !== messageYjsUpdate)
      throw new RangeError('A sync message has an unknown step')
    if (peer.role !== 'view' && (peer.synced || step === messageYjsSyncStep2)) {
      inspectUpdate(bytes, this.document.grid)
      this.inbox.push({ peer, update: bytes })
    }
    peer.synced ||= step === messageYjsSyncStep2
    this.flushSoon()
    if (peer.outdated && step === messageYjsSyncStep2) this.dismiss(peer)
  }

  /** A client answers a Step 1 with a Step 2, which holds all that it has and the room lacks. */
  private askForEdits(peer: Peer): void {
    peer.send(frame(syncMessage(messageYjsSyncStep1, Y.encodeStateVector(this.document.doc))))
  }

  private dismiss(peer: Peer): void {
    this.flush()
    this.owner.whenSaved(() => peer.close(CLOSE.newerFormat))
  }

  private apply(inbox: Relay['inbox']): boolean {
    const { doc } = this.document
    let sender: Peer | undefined
    try {
      doc.transact(() => {
        for (const { peer, update } of inbox) {
          Y.applyUpdate(doc, update, (sender = peer))
          if (!doc.store.pendingStructs && !doc.store.pendingDs) continue
          // It rests on something that the room lacks. Held, it would count as saved and yet not be.
          doc.store.pendingStructs = doc.store.pendingDs = null
          peer.close(CLOSE.tryAgain)
        }
      })
      return true
    } catch (error) {
      sender?.close(CLOSE.malformed)
      this.owner.onBroken(error)
      return false
    }
  }

  private acknowledge(peer: Peer, counter: number): void {
    peer.counter = undefined
    this.owner.whenSaved(() => peer.send(frame(encodeSaved(counter))))
  }

  private flushSoon(): void {
    if (this.waitingSince !== undefined) return
    this.waitingSince = performance.now()
    const wait =
      this.flushedAt +
      Math.min(LONGEST_BATCH_MILLISECONDS, this.peers.size * MILLISECONDS_A_SOCKET) -
      this.waitingSince
    if (wait >= 1) setTimeout(() => this.flush(), wait)
    else if (this.inbox.some(({ update }) => update.length > BYTES_A_TURN))
      void nextTurn().then(() => this.flush())
    else setImmediate(() => this.flush())
  }
}
