import pLimit from 'p-limit'
import type { Version } from '../../shared/connection/protocol.ts'
import { refuse } from '../messages.ts'
import type { Blobs } from '../storage/store.ts'
import {
  addVersion,
  newVersion,
  setVersionReason,
  dropOutdatedVersions,
  versionsOf,
  type StoredVersion,
} from '../storage/versions.ts'
import type { Services } from './services.ts'

const ACTIVE_MILLISECONDS = 5 * 60_000
const QUIET_MILLISECONDS = 60_000
const MOST_WAITING = 8

type Reason = StoredVersion['reason']

/** What a client says of a version that it made `age` milliseconds ago. */
export interface SentVersion extends Pick<Version, 'id' | 'name' | 'reason' | 'authors'> {
  age: number
}

/** These tell nothing of what happened next, so they give way to a reason that does. */
const isRoutine = (reason: Reason) => reason === 'auto' || reason === 'merge'

/** Decides when a room's map becomes a version. */
export class VersionRecorder {
  private readonly authors = new Set<string>()
  /** The first and the last change since a version was kept, by the monotonic clock. */
  private changes: { firstAt: number; lastAt: number } | undefined
  private timer: NodeJS.Timeout | undefined
  private readonly inTurn = pLimit(1)

  constructor(
    private readonly services: Services,
    private readonly room: string,
    private readonly state: () => Uint8Array,
  ) {}

  /** So many versions are waiting that it takes no more. */
  get busy(): boolean {
    return this.inTurn.pendingCount >= MOST_WAITING
  }

  changed(authors: Iterable<string>): void {
    for (const name of authors) if (name && this.authors.size < 50) this.authors.add(name)
    const now = performance.now()
    this.changes = { firstAt: this.changes?.firstAt ?? now, lastAt: now }
    this.timer ??= setInterval(() => this.keepIfDue(), QUIET_MILLISECONDS / 4)
  }

  /** Keeps the map as it is at this instant, without waiting. */
  checkpoint(reason: Reason): void {
    if (this.busy) return
    this.keep(reason).catch((error: unknown) =>
      this.services.log.error({ room: this.room, err: error }, 'A version was not kept'),
    )
  }

  keep(reason: Reason, name = '', state = this.state()): Promise<StoredVersion> {
    const authors = reason === 'base' ? [] : [...this.authors]
    if (reason !== 'base') this.reset()
    return this.inTurn(async () => {
      const { store, jobs } = this.services
      const stored = await store.hashes('pages', this.room)
      const { root, pages } = await jobs.run('version', { state, stored }, { owner: this.room })
      return this.put(newVersion(root, reason, name, authors), pages, !name)
    })
  }

  /**
   * Keeps a version that a client made, once however often it is sent. Only a named one is dated back: the first
   * of each hour outlasts the others, so an unnamed one could push a true one out.
   */
  receive({ id, name, reason, authors, age }: SentVersion, body: Uint8Array): Promise<StoredVersion> {
    if (this.busy) throw refuse('busy')
    return this.inTurn(async () => {
      const { store, jobs } = this.services
      const versions = await versionsOf(store, this.room)
      const known = versions.find((version) => version.id === id)
      if (known) return known
      const stored = await store.hashes('pages', this.room)
      const { root, pages } = await jobs.run('sentVersion', { body, stored }, { owner: this.room })
      const version = { ...newVersion(root, reason, name, authors), id }
      const earliest = (versions.at(-1)?.createdAt ?? 0) + 1
      return this.put(
        name ? { ...version, createdAt: Math.max(earliest, version.createdAt - age) } : version,
        pages,
      )
    })
  }

  /** With `keep`, what has changed since the last version becomes one. */
  stop(keep: boolean): Promise<void> {
    if (keep && this.changes) this.checkpoint('auto')
    this.reset()
    return this.settled()
  }

  /** Resolves once the versions that were asked for so far are in the store. */
  settled(): Promise<void> {
    return this.inTurn(() => {})
  }

  private keepIfDue(): void {
    const now = performance.now()
    const { firstAt = now, lastAt = now } = this.changes ?? {}
    if (now - lastAt >= QUIET_MILLISECONDS || now - firstAt >= ACTIVE_MILLISECONDS) this.checkpoint('auto')
  }

  /** An unnamed version that is the same as the latest adds only its reason. */
  private async put(version: StoredVersion, pages: Blobs, automatic = false): Promise<StoredVersion> {
    const { store } = this.services
    const { root, name, reason } = version
    const latest = (await versionsOf(store, this.room)).find(
      (one) => (one.reason === 'base') === (reason === 'base'),
    )
    if (name || latest?.root !== root) {
      // Dropping comes last, since `pages` leaves out those that are stored. A full room needs it most.
      await addVersion(store, this.room, version, pages, automatic).finally(() =>
        dropOutdatedVersions(store, this.room),
      )
      return version
    }
    if (!isRoutine(latest.reason) || isRoutine(reason)) return latest
    await setVersionReason(store, this.room, latest.id, reason)
    return { ...latest, reason }
  }

  private reset(): void {
    clearInterval(this.timer)
    this.timer = this.changes = undefined
    this.authors.clear()
  }
}
