import pLimit from 'p-limit'
import type { Connection } from '../connection/connection.ts'
import { RequestError } from '../connection/request.ts'
import type { Message } from '../messages/message.ts'
import { Signal } from '../signal.ts'
import type { HeldVersion, HeldVersionStore } from './held-version.ts'

const RETRY_MILLISECONDS = 10_000

export interface Waiting extends HeldVersion {
  /** It is in the store, and so outlives the program. */
  stored: boolean
  /** Why the server would not take it, the last time that it was sent. */
  refusal?: Message
}

/** Holds versions until the server has them, and sends them whenever the connection is up. */
export class VersionOutbox {
  /** Oldest first. */
  readonly waiting: Waiting[]
  readonly changed = new Signal()
  private readonly inTurn = pLimit(1)
  private retry: ReturnType<typeof setTimeout> | undefined

  /** `held` is what the store had. Make it together with the connection, before that has sent anything. */
  constructor(
    private readonly connection: Connection,
    private readonly store: HeldVersionStore,
    held: readonly HeldVersion[],
  ) {
    this.waiting = held
      .map((version) => ({ ...version, stored: true }))
      .sort((a, b) => a.createdAt - b.createdAt)
    for (const version of held) this.protectTeammates(version)
    let wasOnline = false
    connection.onChange(() => {
      const online = connection.state === 'online'
      if (online && !wasOnline) void this.send()
      if (!online) clearTimeout(this.retry)
      wasOnline = online
    })
  }

  find(id: string): Waiting | undefined {
    return this.waiting.find((version) => version.id === id)
  }

  add(version: HeldVersion): void {
    const waiting: Waiting = { ...version, stored: false }
    this.waiting.push(waiting)
    this.protectTeammates(version)
    // If the store fails it is still held here, and `stored` says so.
    const stored = this.store.put(version).then(
      () => {
        waiting.stored = true
        this.changed.emit()
      },
      () => {},
    )
    void this.inTurn(() => stored)
    void this.send()
    this.changed.emit()
  }

  /** Resolves once each version has had its try. */
  send(): Promise<void> {
    return this.inTurn(async () => {
      clearTimeout(this.retry)
      for (const version of this.waiting.slice()) if (this.maySend) await this.sendOne(version)
      if (this.maySend && this.waiting.some(({ refusal }) => !refusal))
        this.retry = setTimeout(() => void this.send(), RETRY_MILLISECONDS)
    })
  }

  private get maySend(): boolean {
    return this.connection.state === 'online' && this.connection.role !== 'view'
  }

  /** A loss made offline also takes what teammates have added meanwhile, which only the server has. */
  private protectTeammates({ reason }: HeldVersion): void {
    if (reason !== 'named' && this.connection.state !== 'online') this.connection.checkpoint('merge')
  }

  private async sendOne(version: Waiting): Promise<void> {
    const { id, name, reason, author, createdAt, body } = version
    // An age and not a time, since the two clocks may disagree.
    const age = String(Math.max(0, Date.now() - createdAt))
    try {
      await this.connection.request(`/versions/${id}?${new URLSearchParams({ name, reason, author, age })}`, {
        method: 'PUT',
        body: body as Uint8Array<ArrayBuffer>,
      })
      await this.store.remove(id).catch(() => {})
      this.waiting.splice(this.waiting.indexOf(version), 1)
    } catch (error) {
      const refused = error instanceof RequestError && error.status < 500 && error.status !== 429
      version.refusal = refused ? error.detail : undefined
    }
    this.changed.emit()
  }
}
