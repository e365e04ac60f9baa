import {
  encodeText,
  MESSAGE,
  type Checkpoint,
  type Role,
  type RoomStatus,
} from '../../shared/connection/protocol.ts'
import type { MaintainedLevel } from './maintained-level.ts'
import { onScriptsChange } from '../../shared/scripting/script.ts'
import { frame, type Frames } from './frames.ts'
import type { Stored } from './journal.ts'
import { LevelFile } from './level-file.ts'
import { LiveDocument } from './live-document.ts'
import { MapUpkeep } from './map-upkeep.ts'
import type { Peer } from './peer.ts'
import type { Services } from './services.ts'
import { VersionRecorder } from './version-recorder.ts'

/** A map in memory. To a live document it adds what a map needs: upkeep, a level file, versions, and their status. */
export class Room extends LiveDocument {
  readonly file: LevelFile
  readonly recorder: VersionRecorder
  private readonly upkeep: MapUpkeep
  private sentStatus = ''
  private levelChanged = false

  constructor(
    private readonly services: Services,
    stored: Stored,
    readonly document: MaintainedLevel,
  ) {
    super(services, stored, document.contentRule)
    const { record } = stored
    const state = () => this.state()
    this.upkeep = new MapUpkeep(document, this.journal)
    this.recorder = new VersionRecorder(services, record.id, state)
    this.file = new LevelFile(services, {
      record,
      state,
      level: () => document.structure,
      numbered: () => this.numbering,
      onStatus: () => this.sendStatus(),
    })

    this.journal.failingChanged.on(() => this.sendStatus())
    this.relay.edited.on((authors) => this.afterEdits(authors))
    this.relay.checkpointAsked.on(({ peer, reason }) => this.keepVersionFor(peer, reason))
    this.upkeep.numbered.on(() => this.file.changed())
    document.onChange(() => (this.levelChanged ||= !this.upkeep.folding))
    onScriptsChange(document.doc, () => this.file.changed())
  }

  /** Present until a large update is wholly applied, and every new layer and object has its number. */
  get numbering(): Promise<void> | undefined {
    return this.relay.applying?.then(() => this.upkeep.numbering) ?? this.upkeep.numbering
  }

  override join(peer: Peer): void {
    if (peer.introduction.readsStatus) peer.send(this.statusFrame(peer.role))
    super.join(peer)
  }

  status(role: Role): RoomStatus {
    const { status: file, problems } = this.file
    return { role, release: this.services.release, failing: this.journal.failing, file, problems }
  }

  protected override async beforeLastSave(): Promise<void> {
    this.upkeep.stopFolding()
    await this.upkeep.numbering
  }

  protected override async afterLastSave(saved: boolean): Promise<void> {
    if (saved) await this.file.refresh()
    await Promise.all([this.file.stop(), this.recorder.stop(saved)])
  }

  /** If the version must wait, so must the edit that it is kept for. */
  private keepVersionFor(peer: Peer, reason: Checkpoint): void {
    if (this.recorder.busy) peer.askToSyncAgain(reason)
    else this.recorder.checkpoint(reason)
  }

  private afterEdits(authors: string[]): void {
    if (!this.levelChanged) return
    this.upkeep.afterEdit()
    this.levelChanged = false
    this.record.name = this.document.structure.name
    this.record.updatedAt = Date.now()
    this.file.changed()
    this.recorder.changed(authors)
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
