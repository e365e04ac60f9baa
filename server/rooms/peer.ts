import type { Duplex } from 'node:stream'
import * as ws from 'ws'
import type { Role } from '../../shared/connection/protocol.ts'
import { limits } from '../../shared/level/limits.ts'

/** A socket that is this far behind is dropped, and catches up by syncing again. */
const MOST_UNSENT = 8 * 1024 * 1024

/** What is known of a client when it joins. */
export interface Introduction {
  role: Role
  /** It knows the messages that Tileroom adds to y-websocket's, as a stock provider does not. */
  readsStatus: boolean
  /** The newest document format that it reads. */
  newestFormat: number
}

/** One socket in a room. */
export class Peer {
  readonly role: Role
  readonly readsStatus: boolean
  readonly newestFormat: number
  /** It would misread the document, so it is sent none of it, and is closed once it has handed over its edits. */
  outdated = false
  /** Its Step 1 has been answered, so updates may be relayed to it. */
  answered = false
  /** Its Step 2 has been applied. Until then, that will contain any update that it sends. */
  synced = false
  /** Its latest save counter that has not been answered. */
  counter: number | undefined
  /** The presence that it speaks for. */
  client: number | undefined
  heardAt = Date.now()
  private allowance = MOST_UNSENT
  private second = 0
  private spent = 0

  constructor(
    readonly socket: ws.WebSocket,
    private readonly stream: Duplex,
    { role, readsStatus, newestFormat }: Introduction,
  ) {
    this.role = role
    this.readsStatus = readsStatus
    this.newestFormat = newestFormat
  }

  get open(): boolean {
    return this.socket.readyState === ws.WebSocket.OPEN
  }

  send(frames: Buffer): void {
    if (!this.open) return
    const unsent = this.stream.writableLength
    if (unsent > this.allowance) return this.socket.terminate()
    // One large message, such as the whole map, is no sign of a slow reader.
    this.allowance = Math.max(unsent ? this.allowance : 0, MOST_UNSENT + frames.length)
    this.stream.write(frames)
  }

  /** Past the rate, the socket is not read for the rest of the second. Nothing that it sent is lost. */
  spend(messages: number): void {
    const now = (this.heardAt = Date.now())
    if (now - this.second >= 1000) [this.second, this.spent] = [now, 0]
    if ((this.spent += messages) <= limits.messagesPerSecond || this.socket.isPaused) return
    this.socket.pause()
    setTimeout(() => this.socket.resume(), this.second + 1000 - now).unref()
  }

  close(code: number): void {
    this.socket.resume()
    this.socket.close(code)
  }
}
