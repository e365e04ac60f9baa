import { limits, pastLimit, type Limit } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'

/** The refusal for a limit that many requests reach together, so that the same request may pass later. */
export function busyAt(limit: Limit): UserError {
  const { en, zh } = pastLimit(limit, Infinity).detail.text
  return new UserError({ code: 'busy', text: { en: `${en} Try again shortly.`, zh: `${zh}请稍后重试。` } })
}

/** One request's share of memory. */
export interface Transfer {
  client: string
  /** Its connection is gone. */
  isOver(): boolean
  /** Lets go of its memory, since it has to make room. */
  drop(): void
}

/**
 * The memory that all uploads and downloads hold. When it runs out, the client that holds the most loses its largest
 * transfer, so nobody can keep others out by filling it.
 */
export class Transfers {
  private readonly held = new Map<Transfer, number>()
  private total = 0

  constructor(private readonly most = limits.transferBytes) {}

  /** Call it before taking the memory. It throws if this transfer is the one to lose. */
  add(transfer: Transfer, bytes: number): void {
    this.held.set(transfer, (this.held.get(transfer) ?? 0) + bytes)
    this.total += bytes
    if (this.total > this.most) for (const other of this.held.keys()) if (other.isOver()) this.release(other)
    while (this.total > this.most) {
      const loser = this.largest()
      this.release(loser)
      if (loser === transfer) throw busyAt('transferBytes')
      loser.drop()
    }
  }

  release(transfer: Transfer): void {
    this.total -= this.held.get(transfer) ?? 0
    this.held.delete(transfer)
  }

  /** Of equals, the newest. */
  private largest(): Transfer {
    const shares = new Map<string, number>()
    for (const [{ client }, bytes] of this.held) shares.set(client, (shares.get(client) ?? 0) + bytes)
    const compare = (a: Transfer, b: Transfer) =>
      shares.get(a.client)! - shares.get(b.client)! || this.held.get(a)! - this.held.get(b)!
    return [...this.held.keys()].reduce((most, next) => (compare(next, most) >= 0 ? next : most))
  }
}
