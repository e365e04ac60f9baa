import type { ReactiveController, ReactiveControllerHost } from 'lit'
import { hasUnsent, knownRooms, type KnownRoom } from '../rooms/known-rooms.ts'

const RETRY_MILLISECONDS = 15_000

export type UnsentState = 'sending' | 'unsent' | undefined

/** For as long as its element is in the page, sends what closed tabs left unsent, a room at a time. */
export class UnsentSender implements ReactiveController {
  /** The rooms that this round has yet to try. */
  private queue: KnownRoom[] = []
  private retry: ReturnType<typeof setTimeout> | undefined

  /** `onSent` is called after a round in which some map's edits reached the server. */
  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly onSent: () => unknown,
  ) {
    host.addController(this)
  }

  hostConnected(): void {
    for (const name of ['online', 'pageshow', 'focus']) addEventListener(name, this.start)
    this.start()
  }

  hostDisconnected(): void {
    for (const name of ['online', 'pageshow', 'focus']) removeEventListener(name, this.start)
    clearTimeout(this.retry)
  }

  stateOf(id: string): UnsentState {
    if (!hasUnsent(id)) return undefined
    return this.queue.some((room) => room.id === id) ? 'sending' : 'unsent'
  }

  private readonly start = (): void => {
    if (this.queue.length === 0) void this.round()
  }

  private async round(): Promise<void> {
    clearTimeout(this.retry)
    const editable = knownRooms().filter(({ keys }) => keys.owner ?? keys.edit)
    const marked = editable.filter(({ id }) => hasUnsent(id))
    this.queue = [...marked, ...editable.filter((room) => !room.marksUnsent && !marked.includes(room))]
    const tried = this.queue.length
    while (this.queue.length > 0) {
      this.host.requestUpdate()
      // Whatever goes wrong, the room keeps its mark, and the card says so.
      await import('../rooms/send-unsent.ts')
        .then(({ sendUnsent }) => sendUnsent(this.queue[0]!))
        .catch(() => {})
      this.queue.shift()
    }
    this.host.requestUpdate()
    const left = marked.filter(({ id }) => hasUnsent(id)).length
    if (left > 0) this.retry = setTimeout(this.start, RETRY_MILLISECONDS)
    if (left < tried) this.onSent()
  }
}
