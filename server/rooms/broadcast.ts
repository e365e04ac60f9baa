import { messageYjsUpdate } from 'y-protocols/sync'
import { Frames } from './frames.ts'
import { syncMessage } from './handshake.ts'
import type { Peer } from './peer.ts'
import type { Presence } from './presence.ts'

/** Presence is sent no faster than this, however much of it changes. Each person's latest is what waits. */
const PRESENCE_BYTES_A_MILLISECOND = 2000

/** Collects a document's updates and its people's moves, and sends them to every socket as one write. */
export class Broadcast {
  private messages: Uint8Array[] = []
  private readonly origins = new Set<unknown>()
  private presencePause: NodeJS.Timeout | undefined

  constructor(
    private readonly presence: Presence,
    /** Called when there is something to send. */
    private readonly onReady: () => void,
  ) {}

  add(update: Uint8Array, origin: unknown): void {
    this.messages.push(syncMessage(messageYjsUpdate, update))
    this.origins.add(origin)
    this.onReady()
  }

  send(peers: Iterable<Peer>): void {
    this.addPresence()
    if (this.messages.length === 0) return
    const frames = new Frames(this.messages)
    // A batch is not sent back to a socket that all of it came from.
    const [author] = this.origins.size === 1 ? this.origins : []
    for (const peer of peers) if (peer.answered && !peer.outdated && peer !== author) peer.send(frames)
    this.messages = []
    this.origins.clear()
  }

  private addPresence(): void {
    const moved = !this.presencePause && this.presence.takeChanges()
    if (!moved) return
    this.messages.push(moved.message)
    this.origins.add(moved.from)
    const pause = moved.message.length / PRESENCE_BYTES_A_MILLISECOND
    if (pause < 16) return
    this.presencePause = setTimeout(() => {
      this.presencePause = undefined
      this.onReady()
    }, pause).unref()
  }
}
