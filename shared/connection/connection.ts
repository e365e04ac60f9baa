import * as decoding from 'lib0/decoding'
import type { Awareness } from 'y-protocols/awareness'
import * as Y from 'yjs'
import { LevelDocument } from '../document/level-document.ts'
import { UserError, type Message } from '../messages/message.ts'
import { Signal } from '../signal.ts'
import { parseLink, type RoomAddress } from './link.ts'
import { say } from './messages.ts'
import {
  CHECKPOINTS,
  CLOSE,
  encodeSaved,
  encodeText,
  MESSAGE,
  type Checkpoint,
  type Role,
  type RoomStatus,
} from './protocol.ts'
import { RoomProvider } from './provider.ts'
import { refusalFor } from './refusals.ts'
import { request } from './request.ts'

export type ConnectionState = 'connecting' | 'online' | 'offline' | 'refused'

export interface ConnectionOptions {
  doc?: Y.Doc
  /** Node 20 has none of its own. */
  WebSocket?: typeof WebSocket
}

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

  private readonly provider: RoomProvider
  private readonly changed = new Signal()
  private readonly waiters = new Set<Waiter>()
  private edits = 0
  private asked = 0
  private acknowledged = 0
  private passedLimit: Message | undefined
  private unsentCheckpoint: Checkpoint | undefined
  private askTimer: ReturnType<typeof setTimeout> | undefined

  constructor(link: string, { doc = new Y.Doc(), WebSocket: WebSocketPolyfill }: ConnectionOptions = {}) {
    this.address = parseLink(link)
    this.doc = doc
    this.document = new LevelDocument(doc)
    const provider = new RoomProvider(this.address, doc, WebSocketPolyfill)
    this.provider = provider
    this.awareness = provider.awareness

    provider.messageHandlers[MESSAGE.saved] = (_reply, decoder) => {
      this.acknowledged = Math.max(this.acknowledged, decoding.readVarUint(decoder))
      this.askSoon()
      this.notify()
    }
    provider.messageHandlers[MESSAGE.status] = (_reply, decoder) => {
      this.status = JSON.parse(decoding.readVarString(decoder)) as RoomStatus
      provider.viewOnly = this.role === 'view'
      this.notify()
    }
    provider.messageHandlers[MESSAGE.refusal] = (_reply, decoder) => {
      this.passedLimit = JSON.parse(decoding.readVarString(decoder)) as Message
    }
    provider.progressed.on(() => this.notify())
    provider.on('status', ({ status }) => status === 'connected' && this.sendCheckpoint())
    provider.on('sync', (synced) => synced && this.onSynced())
    provider.on('connection-close', (event) => this.onClose(event?.code, event?.reason))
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

  /** From 0 to 1 while the map, or a large edit, is arriving. */
  get progress(): number | undefined {
    return this.provider.progress
  }

  /** Called when `state`, `status`, `progress` or `unsaved` changes. Returns a function that stops it. */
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

  /** Has the server keep a version of the map as it is before the next edit, or before all that were made offline. */
  checkpoint(reason: Checkpoint): void {
    this.unsentCheckpoint ??= reason
    this.sendCheckpoint()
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

  private onSynced(): void {
    if (this.document.newerFormat) {
      this.provider.disconnect()
      return this.stop(say('newerFormat'))
    }
    this.state = 'online'
    if (this.unsaved) this.ask()
    this.notify()
  }

  private onClose(code = 0, reason = ''): void {
    if (code === CLOSE.tryAgain) this.unsentCheckpoint ??= CHECKPOINTS.find((name) => name === reason)
    this.asked = this.acknowledged
    const refusal = refusalFor(code, this.passedLimit)
    if (refusal) this.stop(refusal)
    else if (!this.refusal) this.enter('offline')
  }

  /** One that waited is the first message of the next socket, and so comes ahead of the edits in its Step 2. */
  private sendCheckpoint(): void {
    const reason = this.unsentCheckpoint
    if (reason && this.provider.send(encodeText(MESSAGE.checkpoint, reason)))
      this.unsentCheckpoint = undefined
  }

  private askSoon(): void {
    if (this.askTimer || this.asked > this.acknowledged || !this.unsaved) return
    const since = performance.now()
    const wait = (edits: number) => {
      const busy = () => this.edits > edits && performance.now() - since < ASK_MILLISECONDS.most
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
    return this.state === 'online' && this.provider.send(message)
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
