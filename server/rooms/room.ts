import * as Y from 'yjs'
import { CLOSE, encodeText, MESSAGE, type Role, type RoomStatus } from '../../shared/connection/protocol.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import { onScriptsChange } from '../../shared/scripting/script.ts'
import type { RoomRecord } from '../storage/store.ts'
import { frame } from './frames.ts'
import { Journal } from './journal.ts'
import { LevelFile } from './level-file.ts'
import type { Peer } from './peer.ts'
import { Relay } from './relay.ts'
import type { Services } from './services.ts'
import { Timeline } from './timeline.ts'
import { nextTurn } from './turn.ts'

/** Patches are folded once there are this many, or once painting pauses. */
const FOLD = { patches: 4000, quietMilliseconds: 2000, chunksAtOnce: 12 }
const PARTS_AT_ONCE = 100

/** A room in memory: its document, and the parts that relay it, store it and write its file. */
export class Room {
  readonly relay: Relay
  readonly file: LevelFile
  readonly timeline: Timeline
  usedAt = Date.now()
  /** Set once it starts to leave memory. Resolves when it has. */
  closed: Promise<void> | undefined
  /** Present until every new layer and object has its number. */
  numbering: Promise<void> | undefined
  private readonly journal: Journal
  private cachedState: Uint8Array | undefined
  private sentStatus = ''
  private edited = false
  private broken = false
  private folding = false
  private nextFold: NodeJS.Immediate | undefined
  private readonly foldTimer = setTimeout(() => this.fold(), FOLD.quietMilliseconds)

  constructor(
    private readonly services: Services,
    readonly record: RoomRecord,
    readonly document: LevelDocument,
    stored: { seq: number; updates: Uint8Array[] },
    private readonly onClosed: () => void,
  ) {
    const { doc } = document
    if (stored.updates.length === 1) this.cachedState = stored.updates[0]
    const state = () => this.state()
    const onStatus = () => this.sendStatus()
    const onLost = () => void this.close(CLOSE.tryAgain, false)
    this.journal = new Journal(
      services,
      { record, state: () => (this.broken ? undefined : state()), onFailing: onStatus, onLost },
      stored.seq,
      stored.updates,
    )
    this.file = new LevelFile(services, {
      record,
      state,
      level: () => document.sketch,
      numbered: () => this.numbering,
      onStatus,
    })
    this.timeline = new Timeline(services, record.id, state)
    this.relay = new Relay(document, {
      state,
      whenSaved: (callback) => this.journal.whenSaved(callback),
      checkpoint: (reason) => this.timeline.checkpoint(reason),
      onBatch: (authors) => this.afterBatch(authors),
      onDelay: (seconds) => services.metrics.relay.observe(seconds),
      onBroken: (error) => {
        services.log.warn(
          { room: record.id, err: error },
          'An update failed, so the room is read again from the store',
        )
        this.broken = true
        void this.close(CLOSE.tryAgain)
      },
    })
    doc.on('update', (update: Uint8Array) => {
      this.cachedState = undefined
      this.journal.append(update)
      this.relay.publish(update)
    })
    document.onChange(() => (this.edited ||= !this.folding))
    onScriptsChange(doc, () => this.file.changed())
    this.number()
  }

  /** It is saved, and nobody is in it. */
  get idle(): boolean {
    return this.relay.peers.size === 0 && !this.journal.busy
  }

  /** All of the document as one update. */
  state(): Uint8Array {
    return (this.cachedState ??= Y.encodeStateAsUpdate(this.document.doc))
  }

  /** Brings in whatever its sockets have sent. Call it before reading the room for a request. */
  current(): this {
    this.usedAt = Date.now()
    this.relay.flush()
    return this
  }

  join(peer: Peer): void {
    if (peer.readsStatus) peer.send(this.statusFrame(peer.role))
    this.relay.join(peer)
  }

  leave(peer: Peer): void {
    this.usedAt = Date.now()
    this.relay.leave(peer)
  }

  status(role: Role): RoomStatus {
    const { status: file, problems } = this.file
    return { role, release: this.services.release, failing: this.journal.failing, file, problems }
  }

  /** Closes its sockets and leaves memory. With `save`, only once all that it took is in the store. */
  close(code: number, save = true): Promise<void> {
    if (!save) this.journal.abandon()
    return (this.closed ??= this.shutDown(code, save && !this.broken))
  }

  private async shutDown(code: number, sound: boolean): Promise<void> {
    if (sound) this.relay.flush()
    this.relay.stop(code)
    clearTimeout(this.foldTimer)
    await this.numbering
    const saved = await this.journal.finish()
    if (sound && saved) await this.file.refresh()
    await Promise.all([this.file.stop(), this.timeline.stop(sound && saved)])
    this.onClosed()
  }

  private afterBatch(authors: string[]): void {
    if (!this.edited) return
    this.number()
    this.edited = false
    this.record.name = this.document.sketch.name
    this.record.updatedAt = Date.now()
    this.file.changed()
    this.timeline.changed(authors)
    if (this.document.unfoldedPatches >= FOLD.patches) this.fold()
    else this.foldTimer.refresh()
  }

  /** An ordinary edit is numbered at once, and a large one over several turns, so that other rooms get theirs. */
  private number(): void {
    const more = () => !this.broken && this.document.numberNewItems(PARTS_AT_ONCE)
    if (this.numbering || !more()) return
    this.numbering = (async () => {
      do await nextTurn()
      while (more())
      this.numbering = undefined
      this.file.changed()
    })()
  }

  /** A little at a time, so that other rooms get their turn. */
  private fold(): void {
    clearImmediate(this.nextFold)
    if (this.closed) return
    this.folding = true
    const more = this.document.fold(FOLD.chunksAtOnce)
    this.folding = false
    if (more) this.nextFold = setImmediate(() => this.fold())
  }

  private statusFrame(role: Role): Buffer {
    return frame(encodeText(MESSAGE.status, JSON.stringify(this.status(role))))
  }

  private sendStatus(): void {
    const text = JSON.stringify(this.status('view'))
    if (text === this.sentStatus) return
    this.sentStatus = text
    const frames = {
      owner: this.statusFrame('owner'),
      edit: this.statusFrame('edit'),
      view: this.statusFrame('view'),
    }
    for (const peer of this.relay.peers) if (peer.readsStatus) peer.send(frames[peer.role])
  }
}
