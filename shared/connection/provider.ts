import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { messageYjsSyncStep1, messageYjsSyncStep2 } from 'y-protocols/sync'
import { WebsocketProvider } from 'y-websocket'
import type * as Y from 'yjs'
import { DOCUMENT_FORMAT } from '../document/format.ts'
import { Signal } from '../signal.ts'
import type { RoomAddress } from './link.ts'
import { Pieces } from './pieces.ts'
import { MESSAGE, PROTOCOL_VERSION } from './protocol.ts'
import { refusalFor } from './refusals.ts'

const EMPTY_STEP_TWO = Uint8Array.of(MESSAGE.sync, messageYjsSyncStep2, 2, 0, 0)

/**
 * y-websocket's provider, changed where a room needs it to be. The changes use its private handlers, y-protocols' clocks
 * and Yjs's store, so all three are pinned to one version.
 */
export class RoomProvider extends WebsocketProvider {
  /** The server would drop this client's edits, so its Step 2 holds none. */
  viewOnly = false
  /** When another hundredth of a long message has arrived. */
  readonly progressed = new Signal()
  private readonly pieces = new Pieces()

  constructor({ origin, id, key }: RoomAddress, doc: Y.Doc, WebSocketPolyfill?: typeof WebSocket) {
    super(`${origin.replace(/^http/i, 'ws')}/sync`, id, doc, {
      params: { key, v: String(PROTOCOL_VERSION), format: String(DOCUMENT_FORMAT), pieces: '1' },
      // Its BroadcastChannel ignores the key, so a view tab could write into an edit tab.
      disableBc: true,
      shouldReconnect: ({ code }) => !refusalFor(code),
      WebSocketPolyfill,
    })
    // The server ends a presence when its socket closes. In Node, a listener for each room would draw a warning.
    globalThis.process?.off('exit', this._exitHandler)
    this.stopEchoes()
    this.joinPieces()
    this.keepViewersQuiet()
    this.on('sync', (synced) => synced && this.afterSync())
    this.on('connection-close', () => this.afterClose())
  }

  /** From 0 to 1 while a long message is arriving. */
  get progress(): number | undefined {
    return this.pieces.progress
  }

  /** False if there is no open socket. */
  send(message: Uint8Array): boolean {
    const { ws } = this
    if (!ws || ws.readyState !== ws.OPEN) return false
    ws.send(message as Uint8Array<ArrayBuffer>)
    return true
  }

  /** The provider sends everyone's presence back to the server, which makes N² messages. */
  private stopEchoes(): void {
    const send = this._awarenessUpdateHandler
    this.awareness.off('update', send)
    this.awareness.on('update', (changes: Parameters<typeof send>[0], source: unknown) => {
      if (source === 'local') send(changes, source)
    })
  }

  private joinPieces(): void {
    const percent = () => Math.floor(100 * (this.progress ?? -1))
    this.messageHandlers[MESSAGE.piece] = (reply, decoder, provider, emitSynced) => {
      const before = percent()
      const message = this.pieces.add(decoder)
      if (message) {
        const whole = decoding.createDecoder(message)
        const type = decoding.readVarUint(whole)
        this.messageHandlers[type]?.(reply, whole, provider, emitSynced, type)
      }
      if (percent() !== before) this.progressed.emit()
    }
  }

  private keepViewersQuiet(): void {
    const readSync = this.messageHandlers[MESSAGE.sync]!
    this.messageHandlers[MESSAGE.sync] = (reply, decoder, ...rest) =>
      this.viewOnly && decoding.peekVarUint(decoder) === messageYjsSyncStep1
        ? encoding.writeUint8Array(reply, EMPTY_STEP_TWO)
        : readSync(reply, decoder, ...rest)
  }

  private afterSync(): void {
    // What the server's state did not complete can never be applied, and sending it would end every socket.
    this.doc.store.pendingStructs = this.doc.store.pendingDs = null
    // Peers take a presence only with a higher clock than they last saw.
    this.awareness.setLocalState(this.awareness.getLocalState())
  }

  private afterClose(): void {
    this.pieces.clear()
    // The server sends each peer again at the clock that it had, which must count as new.
    for (const client of this.awareness.meta.keys())
      if (client !== this.doc.clientID) this.awareness.meta.set(client, { clock: -1, lastUpdated: 0 })
    // The provider's own waits are the same for everyone, so a whole room would come back at one instant.
    const longest = Math.min(200 * 2 ** this.wsUnsuccessfulReconnects, 3000)
    this.maxBackoffTime = longest * (0.2 + 0.8 * Math.random())
  }
}
