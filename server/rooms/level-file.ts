import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import type { RoomStatus } from '../../shared/connection/protocol.ts'
import { storedCells } from '../../shared/level/cells.ts'
import { cellLayers } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { UserError } from '../../shared/messages/message.ts'
import { enforceDiskReserve } from '../files/disk-reserve.ts'
import { makeFolder } from '../files/folder.ts'
import { writeFiles } from '../files/write.ts'
import { causeOf, say } from '../messages.ts'
import type { RoomRecord, ValidLevel } from '../storage/store.ts'
import { exists, FileClaim } from './file-claim.ts'
import type { Services } from './services.ts'

const FOLLOW_MILLISECONDS = 200
/** While edits come without a pause. */
const BUSY_MILLISECONDS = 5000
const LARGE = { cells: 1_000_000, bytes: 4_000_000, milliseconds: 30_000 }
const RETRY_MILLISECONDS = 3000

function cellCount(level: Level): number {
  const layers = cellLayers(level)
  if (level.bounds) return level.bounds.width * level.bounds.height * layers.length
  return storedCells(level.cells, layers)
}

interface Owner {
  record: RoomRecord
  level(): Level
  state(): Uint8Array
  numbered(): Promise<void> | undefined
  onStatus(): void
}

/** Checks a room's level after it changes, and keeps the last valid one in the store and in the levels folder. */
export class LevelFile {
  status: RoomStatus['file'] = { stale: false }
  problems: Problem[] = []
  /** Of the last valid level's text. */
  hash: string | undefined
  /** The last valid level, while the store refuses it. */
  private unstored: ValidLevel | undefined
  private claim: FileClaim | undefined
  private failing = false
  private dirty = true
  private stopped = false
  private changedAt = 0
  private startedAt = -Infinity
  private bytes = 0
  private timer: NodeJS.Timeout | undefined
  private readonly inTurn = pLimit(1)

  constructor(
    private readonly services: Services,
    private readonly owner: Owner,
  ) {
    this.changed()
  }

  get large(): boolean {
    return this.bytes > LARGE.bytes || cellCount(this.owner.level()) > LARGE.cells
  }

  async lastValid(): Promise<ValidLevel | undefined> {
    return this.unstored ?? this.services.store.valid(this.owner.record.id)
  }

  async lastValidBytes(): Promise<number> {
    return this.unstored?.data.length ?? this.services.store.bytesIn('levels', this.owner.record.id)
  }

  changed(): void {
    this.dirty = true
    this.changedAt = performance.now()
    if (!this.timer) this.refreshIn(FOLLOW_MILLISECONDS)
  }

  /** Resolves once the status is that of the map as it is now. `again` looks even if nothing has changed. */
  refresh(again = false): Promise<void> {
    this.dirty ||= again
    return this.inTurn(async () => {
      if (!this.dirty || this.stopped) return
      this.dirty = false
      this.startedAt = performance.now()
      try {
        await this.write()
        this.failing = false
      } catch (error) {
        this.fail(error)
      }
      this.owner.onStatus()
    })
  }

  /** Resolves once nothing is being written. A file that is behind then catches up when a server next starts. */
  stop(): Promise<void> {
    this.stopped = true
    clearTimeout(this.timer)
    return this.inTurn(async () => {
      if (!this.dirty) await this.services.store.holds.release(this.owner.record).catch(() => {})
    })
  }

  private fail(error: unknown): void {
    if (!this.failing)
      this.services.log.error({ room: this.owner.record.id, err: error }, 'The level file was not written')
    this.failing = true
    const pastLimit = error instanceof UserError && error.detail.code === 'limit'
    const reason = pastLimit ? error.detail : say('file-error', { cause: causeOf(error) })
    this.status = { name: this.claim?.name, stale: true, error: reason }
    // The same map would only pass the same limit again.
    if (pastLimit) return
    this.dirty = true
    this.refreshIn(RETRY_MILLISECONDS)
  }

  private refreshIn(milliseconds: number, since = performance.now()): void {
    clearTimeout(this.timer)
    if (this.stopped) return
    this.timer = setTimeout(() => {
      const quiet = Math.min(this.changedAt + FOLLOW_MILLISECONDS, since + BUSY_MILLISECONDS)
      const wait = Math.max(quiet, this.large ? this.startedAt + LARGE.milliseconds : 0) - performance.now()
      this.timer = undefined
      if (wait > 0) this.refreshIn(wait, since)
      else if (this.inTurn.pendingCount === 0) void this.refresh()
    }, milliseconds)
  }

  private async write(): Promise<void> {
    const { store, jobs, levels } = this.services
    const { record } = this.owner
    if (!this.claim)
      [this.hash, this.claim] = await Promise.all([
        store.validHash(record.id),
        new FileClaim(this.services, record.id).load(),
      ])
    await this.owner.numbered()
    const state = this.owner.state()
    const temporary = join(levels, `.${record.id}.tmp`)
    this.bytes = state.length
    const { problems, valid } = await jobs.run('snapshot', { state, temporary }, { owner: record.id })
    this.problems = problems
    if (valid) {
      try {
        this.hash = valid.hash
        this.unstored = { hash: valid.hash, data: state }
        await store.keepValid(record, valid.hash, state)
        this.unstored = undefined
        if (valid.cause) {
          makeFolder(levels)
          throw new Error(valid.cause)
        }
        if (this.large) await enforceDiskReserve(levels, 0)
        await this.writePictures(valid.pictures)
        await this.claim.place(temporary, valid.name, valid.hash, record)
      } catch (error) {
        await rm(temporary, { force: true })
        throw error
      }
    }
    const { name, leftAlone: changed } = this.claim
    this.status = { name, stale: !valid }
    if (valid && name && changed) this.status.error = say('file-left-alone', { changed, name })
  }

  private async writePictures(paths: Record<string, string>): Promise<void> {
    const { store, levels } = this.services
    for (const [hash, path] of Object.entries(paths)) {
      if (await exists(join(levels, path))) continue
      const bytes = (await store.blobs('pictures', this.owner.record.id, [hash])).get(hash)
      if (!bytes) continue
      await enforceDiskReserve(levels, bytes.length)
      await writeFiles(levels, [{ path, data: [bytes] }])
    }
  }
}
