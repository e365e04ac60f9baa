import type { Duplex } from 'node:stream'
import * as ws from 'ws'
import { CLOSE, encodeText, MESSAGE, type Role } from '../../shared/connection/protocol.ts'
import { limits } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'
import { frame, type Frames } from './frames.ts'
import type { SocketMemory } from './socket-memory.ts'

/** A socket that is this far behind is dropped, and catches up by syncing again. */
const MOST_UNSENT = 8 * 1024 * 1024
/** What a socket may hold of an unfinished message, and of updates that wait, before it is counted or made to wait. */
const FREE_BYTES = 128 * 1024
const LONGEST_REASON = 123
const RANKS: Record<Role, number> = { view: 0, edit: 1, owner: 2 }

/** What is known of a client when it joins. */
export interface Introduction {
  role: Role
  /** It knows `MESSAGE.status`, as a stock provider does not. */
  readsStatus: boolean
  /** It knows `MESSAGE.piece` and `MESSAGE.refusal`. */
  readsPieces: boolean
  /** The newest document format that it reads. */
  newestFormat: number
}

/** One socket in a room: what it has been told, and how much it may send and hold. */
export class Peer {
  readonly role: Role
  /** It would misread the document, so it is sent none of it, and is closed once it has handed over its edits. */
  outdated = false
  /** Its Step 1 has been answered, so updates may be relayed to it. */
  answered = false
  /** Its Step 2 has arrived. Until then, that will contain any update that it sends. */
  synced = false
  /** An update of its own was not taken whole, so nothing that it sent later is. */
  refused = false
  /** Its latest save counter that has not been answered. */
  saveCounter: number | undefined
  /** The presence that it speaks for. */
  presenceId: number | undefined
  /** Of its updates that have arrived and are not applied yet. */
  waitingBytes = 0
  private unfinishedBytes = 0
  private heardAt = performance.now()
  private allowance = MOST_UNSENT
  private second = -Infinity
  private spent = 0
  private throttled = false

  constructor(
    readonly socket: ws.WebSocket,
    private readonly stream: Duplex,
    readonly introduction: Introduction,
    private readonly memory: { incoming: SocketMemory; outgoing: SocketMemory },
  ) {
    this.role = introduction.role
    stream.prependListener('data', (chunk: Buffer) => this.hear(chunk))
    stream.on('drain', () => memory.outgoing.release(this))
    socket.on('message', () => this.finishMessage())
    socket.on('ping', () => this.countMessages(1)).on('pong', () => this.countMessages(1))
    socket.on('close', () => {
      memory.incoming.release(this)
      memory.outgoing.release(this)
    })
  }

  get open(): boolean {
    return this.socket.readyState === ws.WebSocket.OPEN
  }

  /** Milliseconds since any byte came. A long upload is not silence, nor is a socket that is not being read. */
  get silentFor(): number {
    return this.socket.isPaused ? 0 : performance.now() - this.heardAt
  }

  outranks(other: Peer): boolean {
    return RANKS[this.role] > RANKS[other.role]
  }

  send(frames: Frames): void {
    if (!this.open) return
    const unsent = this.stream.writableLength
    if (unsent > this.allowance) return this.drop()
    const bytes = this.introduction.readsPieces ? frames.inPieces : frames.whole
    // One large message, such as the whole map, is no sign of a slow reader.
    this.allowance = Math.max(unsent ? this.allowance : 0, MOST_UNSENT + bytes.length)
    if (!this.stream.write(bytes)) this.memory.outgoing.hold(this, bytes)
  }

  /** Past the rate, the socket is not read for the rest of the second. Nothing that it sent is lost. */
  countMessages(messages: number): void {
    const now = this.heardAt
    if (now - this.second >= 1000) [this.second, this.spent] = [now, 0]
    if ((this.spent += messages) <= limits.messagesPerSecond || this.throttled) return
    this.throttle(true)
    setTimeout(() => this.throttle(false), this.second + 1000 - now).unref()
  }

  /** Counts an update from its arrival, and takes it off with a negative number. */
  addWaiting(bytes: number): void {
    this.waitingBytes += bytes
    this.memory.incoming.reserve(bytes)
    this.pauseOrResume()
  }

  /** Closes it for good over something that it sent, and tells it why. */
  refuse(error: unknown): void {
    this.refused = true
    if (!(error instanceof UserError)) return this.close(CLOSE.malformed)
    if (this.introduction.readsPieces)
      this.send(frame(encodeText(MESSAGE.refusal, JSON.stringify(error.detail))))
    this.close(CLOSE.tooLarge, error.message.slice(0, LONGEST_REASON))
  }

  /** Takes no more of what it has sent, which may be taken next time. Held meanwhile, that would count as saved. */
  askToSyncAgain(reason?: string): void {
    this.refused = true
    this.close(CLOSE.tryAgain, reason)
  }

  close(code: number, reason?: string): void {
    this.socket.resume()
    this.socket.close(code, reason)
  }

  drop(): void {
    this.socket.terminate()
  }

  private hear(chunk: Buffer): void {
    this.heardAt = performance.now()
    this.unfinishedBytes += chunk.length
    if (this.unfinishedBytes > FREE_BYTES) this.memory.incoming.hold(this, chunk)
  }

  private finishMessage(): void {
    if (this.unfinishedBytes > FREE_BYTES) this.memory.incoming.release(this)
    this.unfinishedBytes = 0
  }

  private throttle(throttled: boolean): void {
    this.throttled = throttled
    this.pauseOrResume()
  }

  private pauseOrResume(): void {
    const wanted = this.open && (this.throttled || this.waitingBytes > FREE_BYTES)
    if (wanted === this.socket.isPaused) return
    if (wanted) return this.socket.pause()
    this.heardAt = performance.now()
    this.socket.resume()
  }
}
