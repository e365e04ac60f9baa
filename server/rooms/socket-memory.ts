import { setIfUndefined } from 'lib0/map'
import type { Role } from '../../shared/connection/protocol.ts'

interface Holder {
  role: Role
  /** Ends its socket at once. An honest client comes back and syncs again. */
  drop(): void
}

interface Holding {
  buffers: Set<Uint8Array>
  bytes: number
}

/**
 * Bounds the bytes that all of a server's sockets hold in one direction. A buffer that many hold counts once.
 * Past the bound, viewers are dropped before editors, and those that hold most go first.
 */
export class SocketMemory {
  private total = 0
  private readonly holdings = new Map<Holder, Holding>()
  private readonly holderCounts = new Map<Uint8Array, number>()

  constructor(private readonly mostBytes: number) {}

  hold(holder: Holder, buffer: Uint8Array): void {
    const holding = setIfUndefined(this.holdings, holder, (): Holding => ({ buffers: new Set(), bytes: 0 }))
    if (holding.buffers.has(buffer)) return
    holding.buffers.add(buffer)
    holding.bytes += buffer.length
    this.count(buffer, 1)
    while (this.total > this.mostBytes && this.holdings.size > 0) {
      const greediest = this.greediest()
      this.release(greediest)
      greediest.drop()
    }
  }

  release(holder: Holder): void {
    for (const buffer of this.holdings.get(holder)?.buffers ?? []) this.count(buffer, -1)
    this.holdings.delete(holder)
  }

  /** Counts bytes that dropping a socket would not free. A negative number takes them off again. */
  reserve(bytes: number): void {
    this.total += bytes
  }

  private count(buffer: Uint8Array, change: 1 | -1): void {
    const before = this.holderCounts.get(buffer) ?? 0
    const after = before + change
    if (after > 0) this.holderCounts.set(buffer, after)
    else this.holderCounts.delete(buffer)
    if (before === 0 || after === 0) this.total += change * buffer.length
  }

  private greediest(): Holder {
    const weight = ([{ role }, { bytes }]: [Holder, Holding]) =>
      bytes + (role === 'view' ? 2 * this.mostBytes : 0)
    return [...this.holdings].reduce((most, next) => (weight(next) > weight(most) ? next : most))[0]
  }
}
