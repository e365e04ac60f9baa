import { chunkKey, chunkPosition } from '../../level/cells.ts'
import type { Point } from '../../level/rect.ts'

export interface Radii {
  load: number
  /** At least `load`. The gap between the two keeps a chunk from flickering at a border. */
  unload: number
}

/** The chunks that are live round some players. What a dropped chunk had is reused before anything new is made. */
export class World<Resource> {
  readonly live = new Map<number, Resource>()
  readonly pool: Resource[] = []
  allocated = 0
  loads = 0

  constructor(
    private readonly make: () => Resource,
    private readonly fill: (resource: Resource, key: number) => void,
  ) {}

  /** Players are given by their cells. */
  tick(players: readonly Point[], { load, unload }: Radii): void {
    const centres = players.map(({ x, y }) => ({ x: x >> 5, y: y >> 5 }))
    for (const [key, resource] of this.live) {
      const { x, y } = chunkPosition(key)
      if (
        centres.some(
          (centre) => Math.max(Math.abs(centre.x - x), Math.abs(centre.y - y)) <= Math.max(load, unload),
        )
      )
        continue
      this.live.delete(key)
      this.pool.push(resource)
    }
    for (const centre of centres) {
      for (let y = centre.y - load; y <= centre.y + load; y++) {
        for (let x = centre.x - load; x <= centre.x + load; x++)
          if (!this.live.has(chunkKey(x, y))) this.load(chunkKey(x, y))
      }
    }
  }

  /** Reads live chunks again, after the map has changed. */
  refill(): void {
    for (const [key, resource] of this.live) this.fill(resource, key)
  }

  private load(key: number): void {
    if (this.pool.length === 0) this.allocated++
    const resource = this.pool.pop() ?? this.make()
    this.fill(resource, key)
    this.live.set(key, resource)
    this.loads++
  }
}
