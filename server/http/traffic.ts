import type { BlockList } from 'node:net'
import type { HttpBindings } from '@hono/node-server'
import type { Context, MiddlewareHandler } from 'hono'
import pLimit, { type LimitFunction } from 'p-limit'
import { limits } from '../../shared/level/limits.ts'
import { keyOf } from './access.ts'
import { clientAddress } from './client-address.ts'
import { busyAt, Transfers, type Transfer } from './transfers.ts'

const AT_ONCE = 3
/** A request that loads more than this of a room waits for the others that do. */
const LARGE_LOAD_BYTES = 32 * 1024 * 1024

/** What one request takes of what all requests share. */
export class Traffic implements Transfer {
  /** While its body arrives, this lets go of that. Otherwise only closing the connection frees its memory. */
  dropBody: (() => void) | undefined
  private loadedBytes = 0
  private holdsAnswer = false
  private endLargeLoad: (() => void) | undefined

  constructor(
    readonly client: string,
    private readonly bindings: HttpBindings,
    private readonly transfers: Transfers,
    private readonly queues: Map<string, { run: LimitFunction; size: number }>,
  ) {
    bindings.outgoing.once('close', () => transfers.release(this))
  }

  /** Counts memory against this request until its answer has left. */
  hold(bytes: number): void {
    this.transfers.add(this, bytes)
  }

  /**
   * Call it before loading a part of a room. Large loads of one room go one after another, whoever asks, and a
   * request waits for only one room, so that two cannot wait for each other.
   */
  async holdInTurn(room: string, bytes: number): Promise<void> {
    this.loadedBytes += bytes
    if (this.loadedBytes > LARGE_LOAD_BYTES && !this.endLargeLoad) {
      const ended = new Promise<void>((end) => (this.endLargeLoad = end))
      await new Promise<void>((begin, fail) => {
        const keepTurn = () => {
          begin()
          return ended
        }
        this.inQueue(`load ${room}`, 1, keepTurn).catch(fail)
      })
    }
    this.enforceWanted()
    this.hold(bytes)
  }

  /** Its route has answered or failed, so it holds nothing but its answer. */
  endWork(): void {
    if (!this.holdsAnswer) this.transfers.release(this)
    this.endLargeLoad?.()
  }

  /** A request whose connection is gone counts for nothing any more, so it must load nothing more. */
  enforceWanted(): void {
    if (this.isOver()) throw busyAt('transferBytes')
  }

  /** Its answer is ready, so what it held for the work is free. */
  holdOnly(bytes: number): void {
    this.transfers.release(this)
    this.hold(bytes)
    this.holdsAnswer = true
  }

  /** A client's requests of one kind go a few at a time, and the others wait without having loaded anything. */
  inTurn<Result>(kind: string, work: () => Promise<Result>): Promise<Result> {
    return this.inQueue(`${this.client} ${kind}`, AT_ONCE, work)
  }

  isOver(): boolean {
    return this.bindings.incoming.socket.destroyed
  }

  drop(): void {
    if (this.dropBody) this.dropBody()
    else this.bindings.incoming.socket.destroy()
  }

  private async inQueue<Result>(name: string, atOnce: number, work: () => Promise<Result>): Promise<Result> {
    const queue = this.queues.get(name) ?? { run: pLimit(atOnce), size: 0 }
    if (queue.size >= limits.waitingRequests) throw busyAt('waitingRequests')
    this.queues.set(name, queue)
    queue.size++
    try {
      return await queue.run(() => (this.isOver() ? Promise.reject(busyAt('waitingRequests')) : work()))
    } finally {
      if (--queue.size === 0) this.queues.delete(name)
    }
  }
}

declare module 'hono' {
  interface ContextVariableMap {
    traffic: Traffic
  }
}

export function countTraffic(proxies: BlockList | undefined): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const [transfers, queues] = [new Transfers(), new Map()]
  return (c, next) => {
    const traffic = new Traffic(clientAddress(c.env.incoming, proxies), c.env, transfers, queues)
    c.set('traffic', traffic)
    return next().finally(() => traffic.endWork())
  }
}

/** For `/api/rooms/:id/:route/*`, where a request may load the room's map or pictures. */
export const inTurnByLink: MiddlewareHandler = (c, next) =>
  c.var.traffic.inTurn([c.req.method, c.req.param('id'), c.req.param('route'), keyOf(c)].join(' '), next)

/** For a job that ends with its request. One that is for no room takes its turn as its client. */
export const jobFor = (c: Context, room?: string) => ({
  owner: room ?? c.var.traffic.client,
  signal: c.req.raw.signal,
})
