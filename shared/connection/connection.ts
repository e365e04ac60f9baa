import * as decoding from 'lib0/decoding'
import type { Awareness } from 'y-protocols/awareness'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { DOCUMENT_FORMAT } from '../document/format.ts'
import { LevelDocument } from '../document/level-document.ts'
import { UserError, type Message } from '../messages/message.ts'
import { Signal } from '../signal.ts'
import { parseLink, type RoomAddress } from './link.ts'
import { say } from './messages.ts'
import {
  CLOSE,
  encodeSaved,
  encodeText,
  MESSAGE,
  PROTOCOL_VERSION,
  type Checkpoint,
  type Role,
  type RoomStatus,
} from './protocol.ts'
import { request } from './request.ts'

export type ConnectionState = 'connecting' | 'online' | 'offline' | 'refused'

export interface ConnectionOptions {
  doc?: Y.Doc
  /** Node 20 has none of its own. */
  WebSocket?: typeof WebSocket
}

const FINAL = [
  'malformed',
  'badKey',
  'revoked',
  'noRoom',
  'newerFormat',
  'deleted',
  'tooLarge',
  'upgrade',
  'full',
] as const
/** 1009 is how a socket refuses an oversized frame. Sending it again would loop for ever. */
const REFUSALS = new Map<number, (typeof FINAL)[number]>([
  ...FINAL.map((name) => [CLOSE[name], name] as const),
  [1009, 'tooLarge'],
])

/** The server is asked whether it has saved once edits pause, and now and then while they do not. */
const ASK_MILLISECONDS = { pause: 200, most: 3000 }

interface Waiter {
  ready(): boolean
  resolve(): void
  reject(error: UserError): void
}

/** One client's link to a room: the document, presence, and whether the server has everything on disk. */
export class Connection {
  readonly address: RoomAddress
  readonly doc: Y.Doc
  readonly document: LevelDocument
  readonly awareness: Awareness
  state: ConnectionState = 'connecting'
  /** Why the state is `refused`. The document stays readable, so that the person can export it. */
  refusal: Message | undefined
  status: RoomStatus | undefined

  private readonly provider: WebsocketProvider
  private readonly changed = new Signal()
  private readonly waiters = new Set<Waiter>()
  private edits = 0
  private asked = 0
  private acknowledged = 0
  private askTimer: ReturnType<typeof setTimeout> | undefined

  constructor(link: string, { doc = new Y.Doc(), WebSocket: WebSocketPolyfill }: ConnectionOptions = {}) {
    this.address = parseLink(link)
    this.doc = doc
    this.document = new LevelDocument(doc)
    const { origin, id, key } = this.address
    const provider = new WebsocketProvider(`${origin.replace(/^http/i, 'ws')}/sync`, id, doc, {
      params: { key, v: String(PROTOCOL_VERSION), format: String(DOCUMENT_FORMAT) },
      // Its BroadcastChannel ignores the key, so a view tab could write into an edit tab.
      disableBc: true,
      shouldReconnect: ({ code }) => !REFUSALS.has(code),
      WebSocketPolyfill,
    })
    this.provider = provider
    this.awareness = provider.awareness
    this.stopEchoes()
    // The server ends a presence when its socket closes. In Node, a listener for each room would draw a warning.
    globalThis.process?.off('exit', provider._exitHandler)

    provider.messageHandlers[MESSAGE.saved] = (_reply, decoder) => {
      this.acknowledged = Math.max(this.acknowledged, decoding.readVarUint(decoder))
      this.askSoon()
      this.notify()
    }
    provider.messageHandlers[MESSAGE.status] = (_reply, decoder) => {
      this.status = JSON.parse(decoding.readVarString(decoder)) as RoomStatus
      this.notify()
    }
    provider.on('sync', (synced) => synced && this.onSynced())
    provider.on('connection-close', (event) => this.onClose(event?.code))
    if (doc.store.clients.size > 0) this.edits++
    doc.on('update', (_update, source) => {
      if (source === provider) return
      const wasSaved = !this.unsaved
      this.edits++
      this.askSoon()
      if (wasSaved) this.notify()
    })
  }

  /** Unknown until the server has been reached once. */
  get role(): Role | undefined {
    return this.status?.role
  }

  /** This client holds edits that the server has not yet confirmed to be on its disk. */
  get unsaved(): boolean {
    return this.acknowledged < this.edits && this.role !== 'view'
  }

  /** Called when `state`, `status` or `unsaved` changes. Returns a function that stops it. */
  onChange(listener: () => void): () => void {
    return this.changed.on(listener)
  }

  /** Resolves once this client has the server's state, however many reconnects that takes. */
  synced(): Promise<void> {
    return this.when(() => this.state === 'online')
  }

  /** Resolves once everything so far is on the server's disk. */
  saved(): Promise<void> {
    // It always asks: a server that was restored from a backup may not have what it once confirmed.
    const wanted = ++this.edits
    this.ask()
    return this.when(() => this.acknowledged >= wanted || this.role === 'view')
  }

  /** Has the server keep a version of the map as it is before the next edit. */
  checkpoint(reason: Checkpoint): void {
    this.send(encodeText(MESSAGE.checkpoint, reason))
  }

  connect(): void {
    if (this.state === 'online') return
    this.refusal = undefined
    this.provider.connect()
    this.enter('connecting')
  }

  /** Goes on with another key to the same room, as when its own has been replaced. */
  useKey(key: string): void {
    this.disconnect()
    this.address.key = this.provider.params.key = key
    this.connect()
  }

  disconnect(): void {
    this.provider.disconnect()
    if (!this.refusal) this.enter('offline')
  }

  /** Ends it for good. Edits that are not saved yet are not waited for. */
  leave(): void {
    this.provider.destroy()
    this.awareness.destroy()
    clearTimeout(this.askTimer)
    this.stop(say('left'))
  }

  /** Calls a route under this room's address, with its key. */
  request(path: string, init?: RequestInit): Promise<Response> {
    const { origin, id, key } = this.address
    return request(`${origin}/api/rooms/${id}${path}`, key, init)
  }

  /** The provider sends everyone's presence back to the server, which makes N² messages. */
  private stopEchoes(): void {
    const send = this.provider._awarenessUpdateHandler
    this.awareness.off('update', send)
    this.awareness.on('update', (changes: Parameters<typeof send>[0], source: unknown) => {
      if (source === 'local') send(changes, source)
    })
  }

  private onSynced(): void {
    if (this.document.newerFormat) {
      this.provider.disconnect()
      return this.stop(say('newerFormat'))
    }
    // Peers take a presence only with a higher clock than they last saw.
    this.awareness.setLocalState(this.awareness.getLocalState())
    this.state = 'online'
    if (this.unsaved) this.ask()
    this.notify()
  }

  private onClose(code = 0): void {
    for (const client of this.awareness.meta.keys()) if (client !== this.doc.clientID) this.forgetPeer(client)
    this.asked = this.acknowledged
    // The provider's own waits are the same for everyone, so a whole room would come back at one instant.
    const longest = Math.min(200 * 2 ** this.provider.wsUnsuccessfulReconnects, 3000)
    this.provider.maxBackoffTime = longest * (0.2 + 0.8 * Math.random())
    const reason = REFUSALS.get(code)
    if (reason) this.stop(say(reason))
    else if (!this.refusal) this.enter('offline')
  }

  /** The server sends each peer again at the clock that it had, which must count as new. */
  private forgetPeer(client: number): void {
    this.awareness.meta.set(client, { clock: -1, lastUpdated: 0 })
  }

  private askSoon(): void {
    if (this.askTimer || this.asked > this.acknowledged || !this.unsaved) return
    const since = Date.now()
    const wait = (edits: number) => {
      const busy = () => this.edits > edits && Date.now() - since < ASK_MILLISECONDS.most
      this.askTimer = setTimeout(() => (busy() ? wait(this.edits) : this.ask()), ASK_MILLISECONDS.pause)
    }
    wait(this.edits)
  }

  private ask(): void {
    clearTimeout(this.askTimer)
    this.askTimer = undefined
    if (this.send(encodeSaved(this.edits))) this.asked = this.edits
  }

  private send(message: Uint8Array): boolean {
    const { ws } = this.provider
    if (this.state !== 'online' || !ws || ws.readyState !== ws.OPEN) return false
    ws.send(message as Uint8Array<ArrayBuffer>)
    return true
  }

  private stop(refusal: Message): void {
    this.refusal = refusal
    this.enter('refused')
  }

  private enter(state: ConnectionState): void {
    this.state = state
    this.notify()
  }

  private when(ready: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiters.add({ ready, resolve, reject })
      this.settle()
    })
  }

  private settle(): void {
    for (const waiter of this.waiters) {
      if (waiter.ready()) waiter.resolve()
      else if (this.refusal) waiter.reject(new UserError(this.refusal))
      else continue
      this.waiters.delete(waiter)
    }
  }

  private notify(): void {
    this.settle()
    this.changed.emit()
  }
}
