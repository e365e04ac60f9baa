import * as Y from 'yjs'

const LEAST_REWRITTEN_BYTES = 2 * 1024 * 1024
/** What an update costs to hold, beyond its own bytes. */
const BYTES_AN_UPDATE = 100

/** A document as it was at some instant. */
export interface Moment {
  /** They make the document when they are applied in order. */
  updates(): Uint8Array[]
  /** The document has not told anyone of an update since. */
  isLatest(): boolean
}

/** A document's updates, so that noting an instant costs nothing however large the document is. */
export class UpdateLog {
  private updates: Uint8Array[] = []
  private room = 0
  private count = 0

  constructor(private readonly doc: Y.Doc) {
    this.rewrite()
    doc.on('update', (update: Uint8Array) => {
      this.count++
      this.updates.push(update)
      this.room -= update.length + BYTES_AN_UPDATE
      if (this.room < 0) this.rewrite()
    })
  }

  /** Inside a transaction, this is the document as it was before that. */
  now(): Moment {
    const { updates, count } = this
    const { length } = updates
    return { updates: () => updates.slice(0, length), isLatest: () => count === this.count }
  }

  /** Into a new array, since earlier moments hold the old one. */
  private rewrite(): void {
    const state = Y.encodeStateAsUpdate(this.doc)
    this.updates = [state]
    this.room = Math.max(LEAST_REWRITTEN_BYTES, state.length)
  }
}
