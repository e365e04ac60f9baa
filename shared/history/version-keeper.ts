import type { Connection } from '../connection/connection.ts'
import type { Checkpoint } from '../connection/protocol.ts'
import { randomId } from '../level/id.ts'
import { Signal } from '../signal.ts'
import { packUpdates, type HeldVersion } from './held-version.ts'
import { Loss } from './loss.ts'
import { UpdateLog, type Moment } from './update-log.ts'
import type { VersionOutbox } from './version-outbox.ts'

/**
 * Keeps the map as it was before each large loss, online or not. It weighs every undo step itself, so no tool or
 * command has to ask. One that knows its reason says so first, with `keepBefore`.
 */
export class VersionKeeper {
  /** The list of versions has changed, here or on the server. */
  readonly kept = new Signal()
  private readonly log: UpdateLog
  /** The undo step that is being made, until a version has been kept for it. */
  private step: { start: Moment; loss: Loss } | undefined
  private lastKept: Moment | undefined

  constructor(
    private readonly connection: Connection,
    readonly outbox: VersionOutbox,
    private readonly author: () => string,
  ) {
    const { document, doc } = connection
    this.log = new UpdateLog(doc)
    outbox.changed.on(() => this.kept.emit())
    document.history.starting.on(() => {
      const covered = this.lastKept?.isLatest()
      this.step = covered ? undefined : { start: this.log.now(), loss: new Loss(document.level) }
    })
    document.beforePaint(({ layer, keys }) => this.step?.loss.willPaint(layer, keys))
    document.onChange(({ local }) => {
      if (local && this.step?.loss.isLarge(document.level)) this.keep('delete', this.step.start)
    })
  }

  /** Keeps the map as it is now, because of the edit that comes next. */
  keepBefore(reason: Checkpoint): void {
    this.keep(reason, this.log.now())
  }

  /** Keeps the map as it is now, for ever. */
  name(name: string): void {
    this.hold({ name, reason: 'named', createdAt: Date.now() }, this.log.now())
  }

  private keep(reason: Checkpoint, moment: Moment): void {
    this.step = undefined
    this.lastKept = moment
    const about = { name: '', reason, createdAt: Date.now() }
    // While the server's map is still this one, it can keep its own, and a large map need not travel.
    if (this.connection.state === 'online' && moment.isLatest())
      this.askServer(reason).catch(() => this.hold(about, moment))
    else this.hold(about, moment)
  }

  /** It rejects unless the server has surely heard, which a socket that is about to close cannot promise. */
  private async askServer(reason: Checkpoint): Promise<void> {
    const { connection } = this
    connection.checkpoint(reason)
    let stop = () => {}
    const dropped = new Promise((_resolve, reject) => {
      stop = connection.onChange(() => connection.state !== 'online' && reject(new Error('Disconnected')))
    })
    await Promise.race([connection.saved(), dropped]).finally(stop)
    // This answers once the versions that were asked for are in the store.
    await connection.request('/versions', { method: 'HEAD' })
    this.kept.emit()
  }

  private hold(about: Pick<HeldVersion, 'name' | 'reason' | 'createdAt'>, moment: Moment): void {
    this.outbox.add({ ...about, id: randomId(), author: this.author(), body: packUpdates(moment.updates()) })
  }
}
