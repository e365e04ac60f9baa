import pLimit from 'p-limit'
import { newVersion, putVersion, thin, versionsOf, type StoredVersion } from '../storage/versions.ts'
import type { Services } from './services.ts'

const ACTIVE_MILLISECONDS = 5 * 60_000
const QUIET_MILLISECONDS = 60_000
const MOST_WAITING = 8

/** Decides when a room's map becomes a version. */
export class Timeline {
  private readonly authors = new Set<string>()
  private changedAt: number | undefined
  private keptAt = Date.now()
  private timer: NodeJS.Timeout | undefined
  private readonly inTurn = pLimit(1)

  constructor(
    private readonly services: Services,
    private readonly room: string,
    private readonly state: () => Uint8Array,
  ) {}

  changed(authors: Iterable<string>): void {
    for (const name of authors) if (name && this.authors.size < 50) this.authors.add(name)
    if (this.changedAt === undefined) this.keptAt = Date.now()
    this.changedAt = Date.now()
    this.timer ??= setInterval(() => {
      const now = Date.now()
      if (now - this.changedAt! >= QUIET_MILLISECONDS || now - this.keptAt >= ACTIVE_MILLISECONDS)
        this.checkpoint('auto')
    }, QUIET_MILLISECONDS / 4)
  }

  /** Keeps the map as it is at this instant, without waiting. */
  checkpoint(reason: StoredVersion['reason'], state?: Uint8Array): void {
    if (this.inTurn.pendingCount >= MOST_WAITING) return
    this.keep(reason, '', state).catch((error: unknown) =>
      this.services.log.error({ room: this.room, err: error }, 'A version was not kept'),
    )
  }

  keep(reason: StoredVersion['reason'], name = '', state = this.state()): Promise<StoredVersion> {
    const authors = reason === 'base' ? [] : [...this.authors]
    if (reason !== 'base') this.reset()
    return this.inTurn(async () => {
      const { store, jobs } = this.services
      const { root, pages } = await jobs.run('version', {
        state,
        stored: await store.hashes('pages', this.room),
      })
      const latest = (await versionsOf(store, this.room)).find(
        (one) => (one.reason === 'base') === (reason === 'base'),
      )
      if (latest?.root === root && !name) return latest
      const version = newVersion(root, reason, name, authors)
      await store.sql.run(putVersion(this.room, version, pages))
      await thin(store, this.room)
      return version
    })
  }

  /** With `keep`, what has changed since the last version becomes one. */
  stop(keep: boolean): Promise<void> {
    if (keep && this.changedAt !== undefined) this.checkpoint('auto')
    this.reset()
    return this.settled()
  }

  /** Resolves once the versions that were asked for so far are in the store. */
  settled(): Promise<void> {
    return this.inTurn(() => {})
  }

  private reset(): void {
    clearInterval(this.timer)
    this.timer = this.changedAt = undefined
    this.authors.clear()
  }
}
