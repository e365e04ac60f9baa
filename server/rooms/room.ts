import { CLOSE, encodeText, MESSAGE, type Role, type RoomStatus } from '../../shared/connection/protocol.ts'
import type { MaintainedLevel } from './maintained-level.ts'
import { onScriptsChange } from '../../shared/scripting/script.ts'
import type { RoomRecord } from '../storage/store.ts'
import { frame, type Frames } from './frames.ts'
import { Journal, type Stored } from './journal.ts'
import { LevelFile } from './level-file.ts'
import { MapUpkeep } from './map-upkeep.ts'
import type { Peer } from './peer.ts'
import { Relay } from './relay.ts'
import type { Services } from './services.ts'
import { Timeline } from './timeline.ts'

/**
 * A map in memory. Its `Journal` and `Relay` store and share a Yjs document, and know nothing of maps. The room adds
 * what a map needs on top: upkeep, a level file, versions, and their status.
 */
export class Room {
  readonly record: RoomRecord
  readonly relay: Relay
  readonly file: LevelFile
  readonly timeline: Timeline
  /** Set once it starts to leave memory. Resolves when it has. */
  closed: Promise<void> | undefined
  private readonly journal: Journal
  private readonly upkeep: MapUpkeep
  private usedAt = performance.now()
  private sentStatus = ''
  private levelChanged = false

  constructor(
    private readonly services: Services,
    stored: Stored,
    readonly document: MaintainedLevel,
    private readonly onClosed: () => void,
  ) {
    const { record } = stored
    const state = () => this.state()
    this.record = record
    this.journal = new Journal(services, stored)
    this.relay = new Relay(this.journal, document.contentRule, services.metrics)
    this.upkeep = new MapUpkeep(document, this.journal)
    this.timeline = new Timeline(services, record.id, state)
    this.file = new LevelFile(services, {
      record,
      state,
      level: () => document.structure,
      numbered: () => this.numbering,
      onStatus: () => this.sendStatus(),
    })

    this.journal.failingChanged.on(() => this.sendStatus())
    this.journal.ended.on(() => void this.close(CLOSE.tryAgain))
    this.relay.edited.on((authors) => this.afterEdits(authors))
    this.relay.checkpointAsked.on((reason) => this.timeline.checkpoint(reason))
    this.upkeep.numbered.on(() => this.file.changed())
    document.onChange(() => (this.levelChanged ||= !this.upkeep.folding))
    onScriptsChange(document.doc, () => this.file.changed())
  }

  /** Milliseconds since it was last used. 0 while anyone is in it, or anything is not saved. */
  get idleFor(): number {
    return this.relay.idle && !this.journal.busy ? performance.now() - this.usedAt : 0
  }

  /** Present until a large update is wholly applied, and every new layer and object has its number. */
  get numbering(): Promise<void> | undefined {
    return this.relay.applying?.then(() => this.upkeep.numbering) ?? this.upkeep.numbering
  }

  /** All of the document as one update. */
  state(): Uint8Array {
    return this.journal.state()
  }

  /** Brings in whatever its sockets have sent. Call it before reading the room for a request. */
  current(): this {
    this.usedAt = performance.now()
    this.relay.catchUp()
    return this
  }

  join(peer: Peer): void {
    if (peer.introduction.readsStatus) peer.send(this.statusFrame(peer.role))
    this.relay.join(peer)
  }

  leave(peer: Peer): void {
    this.usedAt = performance.now()
    this.relay.leave(peer)
  }

  status(role: Role): RoomStatus {
    const { status: file, problems } = this.file
    return { role, release: this.services.release, failing: this.journal.failing, file, problems }
  }

  /** Closes its sockets and leaves memory. With `save`, only once all that it took is in the store. */
  close(code: number, save = true): Promise<void> {
    if (!save) this.journal.abandon()
    return (this.closed ??= this.shutDown(code))
  }

  private async shutDown(code: number): Promise<void> {
    this.upkeep.stopFolding()
    await this.relay.stop(code)
    await this.upkeep.numbering
    const sound = (await this.journal.finish()) && this.journal.usable
    if (sound) await this.file.refresh()
    await Promise.all([this.file.stop(), this.timeline.stop(sound)])
    this.onClosed()
  }

  private afterEdits(authors: string[]): void {
    if (!this.levelChanged) return
    this.upkeep.afterEdit()
    this.levelChanged = false
    this.record.name = this.document.structure.name
    this.record.updatedAt = Date.now()
    this.file.changed()
    this.timeline.changed(authors)
  }

  private statusFrame(role: Role): Frames {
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
    for (const peer of this.relay.peers) if (peer.introduction.readsStatus) peer.send(frames[peer.role])
  }
}
