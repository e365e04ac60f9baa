import * as decoding from 'lib0/decoding'
import { messageYjsSyncStep1, messageYjsSyncStep2, messageYjsUpdate } from 'y-protocols/sync'
import {
  CHECKPOINTS,
  CLOSE,
  encodeSaved,
  MESSAGE,
  type Checkpoint,
} from '../../shared/connection/protocol.ts'
import { FORMAT_MAP, formatOf } from '../../shared/document/format.ts'
import { limits } from '../../shared/level/limits.ts'
import { Signal } from '../../shared/signal.ts'
import type { ContentRule } from '../../shared/updates/admit.ts'
import type { Metrics } from '../metrics.ts'
import { Broadcast } from './broadcast.ts'
import { frame } from './frames.ts'
import { Handshake } from './handshake.ts'
import { Inbox } from './inbox.ts'
import type { Journal } from './journal.ts'
import type { Peer } from './peer.ts'
import { HEARTBEAT, Presence } from './presence.ts'

const LONGEST_BATCH_MILLISECONDS = 16
/** A batch costs a write to each socket, so the more sockets, the longer it is worth waiting. */
const MILLISECONDS_A_SOCKET = 0.25
/** After this much work the rest waits, so that other rooms get a turn. */
const TURN_MILLISECONDS = 10
const SILENT_MILLISECONDS = 90_000
/** What costly messages count as, against a socket's rate. A Step 1 or a checkpoint can mean writing the whole map. */
const COST = { stepOne: 500, checkpoint: 100, query: 100, presenceByte: 1 / 512 }
const LONGEST_CHECKPOINT = 64

function rest(decoder: decoding.Decoder): Uint8Array {
  const length = decoding.readVarUint(decoder)
  if (length !== decoder.arr.length - decoder.pos)
    throw new RangeError('A message is not the length that it declares')
  return decoder.arr.subarray(decoder.pos)
}

/** The y-websocket protocol for one stored document of any kind: who is in, and what their messages do. */
export class Relay {
  readonly peers = new Set<Peer>()
  /** After clients' updates have been applied, with their names. */
  readonly edited = new Signal<string[]>()
  /** An editor asks for the document to be kept as it is now. */
  readonly checkpointAsked = new Signal<{ peer: Peer; reason: Checkpoint }>()
  private readonly presence = new Presence()
  private readonly inbox: Inbox
  private readonly handshake: Handshake
  private readonly broadcast: Broadcast
  private waitingSince: number | undefined
  private flushedAt = 0
  private stopped = false

  constructor(
    private readonly journal: Journal,
    rule: ContentRule,
    private readonly metrics: Metrics,
  ) {
    this.inbox = new Inbox(journal, rule)
    this.handshake = new Handshake(journal)
    this.broadcast = new Broadcast(this.presence, () => this.flushSoon())
    journal.doc.on('update', (update, origin) => this.broadcast.add(update, origin))
    journal.doc.getMap(FORMAT_MAP).observe(() => this.findOutdated())
    this.inbox.applied.on((senders) => {
      this.edited.emit(Array.from(senders, (peer) => this.presence.nameOf(peer)))
      this.flushSoon()
    })
  }

  /** Nobody is in, and all that was sent has been applied. */
  get idle(): boolean {
    return this.peers.size === 0 && this.inbox.empty
  }

  /** Present while the document holds only a part of a large update. */
  get applying(): Promise<void> | undefined {
    return this.inbox.working
  }

  /** In a full room it takes the place of the latest to come with the weakest link, if that is weaker than its own. */
  join(peer: Peer): void {
    if (this.peers.size >= limits.connections) {
      const weakest = [...this.peers].reduce((low, next) => (next.outranks(low) ? low : next))
      if (!peer.outranks(weakest)) return peer.close(CLOSE.full)
      weakest.close(CLOSE.full)
      this.leave(weakest)
    }
    this.peers.add(peer)
    peer.outdated = peer.introduction.newestFormat < formatOf(this.journal.doc)
    this.handshake.askForEdits(peer)
  }

  leave(peer: Peer): void {
    this.peers.delete(peer)
    this.presence.remove(peer)
    this.handshake.forget(peer)
    this.flushSoon()
  }

  /** A message that makes no sense closes its socket and changes nothing. */
  receive(peer: Peer, message: Uint8Array): void {
    if (!peer.open || this.stopped) return
    try {
      this.read(peer, decoding.createDecoder(message))
    } catch (error) {
      peer.refuse(error)
    }
    this.flushSoon()
  }

  /** Applies all that has arrived, up to any large update, which takes several turns. */
  catchUp(): void {
    while (this.inbox.ready) this.inbox.applyNext()
  }

  /** Drops sockets that have gone silent, and tells the others that the server has not. */
  heartbeat(): void {
    const heartbeat = frame(HEARTBEAT)
    for (const peer of this.peers) {
      if (peer.silentFor > SILENT_MILLISECONDS) peer.drop()
      if (peer.open) peer.socket.ping()
      peer.send(heartbeat)
    }
    this.handshake.tidy()
  }

  /** Closes its sockets. It resolves once all that they had sent is applied. */
  async stop(code: number): Promise<void> {
    this.catchUp()
    this.flush()
    this.stopped = true
    for (const peer of this.peers) peer.close(code)
    while (this.inbox.working) {
      await this.inbox.working
      this.catchUp()
    }
  }

  private read(peer: Peer, decoder: decoding.Decoder): void {
    const type = decoding.readVarUint(decoder)
    peer.countMessages(1)
    if (type === MESSAGE.sync) this.readSync(peer, decoding.readVarUint(decoder), rest(decoder))
    else if (type === MESSAGE.saved) peer.saveCounter = decoding.readVarUint(decoder)
    else if (type === MESSAGE.checkpoint) this.readCheckpoint(peer, rest(decoder))
    else if (type === MESSAGE.awareness) {
      peer.countMessages(COST.presenceByte * this.presence.receive(peer, rest(decoder)))
    } else if (type === MESSAGE.queryAwareness) {
      peer.countMessages(COST.query)
      peer.send(this.presence.all)
    } else throw new RangeError('A message has an unknown type')
  }

  private readSync(peer: Peer, step: number, bytes: Uint8Array): void {
    if (step === messageYjsSyncStep1) {
      peer.countMessages(COST.stepOne)
      return this.handshake.receive(peer, bytes)
    }
    if (step !== messageYjsSyncStep2 && step !== messageYjsUpdate)
      throw new RangeError('A sync message has an unknown step')
    peer.synced ||= step === messageYjsSyncStep2
    // A copy, since the document keeps views of it, which would keep whatever else its buffer holds.
    if (peer.synced && peer.role !== 'view') this.inbox.add(peer, new Uint8Array(bytes))
    if (peer.outdated && step === messageYjsSyncStep2) this.inbox.addCallback(() => this.dismiss(peer))
  }

  private readCheckpoint(peer: Peer, bytes: Uint8Array): void {
    peer.countMessages(COST.checkpoint)
    const text = Buffer.from(bytes.subarray(0, LONGEST_CHECKPOINT)).toString()
    const reason = CHECKPOINTS.find((name) => name === text)
    if (reason && peer.role !== 'view')
      this.inbox.addCallback(() => this.checkpointAsked.emit({ peer, reason }))
  }

  private findOutdated(): void {
    const format = formatOf(this.journal.doc)
    for (const peer of this.peers) {
      if (peer.outdated || peer.introduction.newestFormat >= format) continue
      peer.outdated = true
      this.handshake.askForEdits(peer)
    }
  }

  private dismiss(peer: Peer): void {
    this.acknowledge(peer)
    this.journal.whenSaved(() => peer.close(CLOSE.newerFormat))
  }

  /** One turn: applies what has arrived, sends it on, and answers those who wait. */
  private flush(): void {
    const { waitingSince, inbox, handshake } = this
    if (waitingSince === undefined || this.stopped) return
    const turnEnds = performance.now() + TURN_MILLISECONDS
    while (inbox.ready) {
      inbox.applyNext()
      if (inbox.ready && performance.now() > turnEnds) break
    }
    if (!this.journal.usable) return
    this.broadcast.send(this.peers)
    for (const peer of this.peers) if (peer.saveCounter !== undefined) this.acknowledge(peer)
    while (handshake.waiting) {
      const peer = handshake.answerNext()
      if (peer.answered) peer.send(this.presence.all)
      if (performance.now() > turnEnds) break
    }
    this.flushedAt = performance.now()
    this.metrics.relay.observe((this.flushedAt - waitingSince) / 1000)
    this.waitingSince = undefined
    if (inbox.ready || handshake.waiting) this.flushSoon()
  }

  /** Sends a peer's counter back, once all that it sent ahead of it is on disk. */
  private acknowledge(peer: Peer): void {
    const counter = peer.saveCounter
    if (counter === undefined || !peer.synced || peer.waitingBytes > 0) return
    peer.saveCounter = undefined
    this.journal.whenSaved(() => peer.send(frame(encodeSaved(counter))))
  }

  private flushSoon(): void {
    if (this.waitingSince !== undefined) return
    this.waitingSince = performance.now()
    const pause = Math.min(LONGEST_BATCH_MILLISECONDS, this.peers.size * MILLISECONDS_A_SOCKET)
    const wait = this.flushedAt + pause - this.waitingSince
    if (wait >= 1) setTimeout(() => this.flush(), wait)
    else setImmediate(() => this.flush())
  }
}
