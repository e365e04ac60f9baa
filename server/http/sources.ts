import type { Context } from 'hono'
import { enforce } from '../../shared/level/limits.ts'
import type { Source } from '../jobs/export.ts'
import type { Rooms } from '../rooms/rooms.ts'

const sizeOf = ({ updates, pictures }: Source): number =>
  [...updates, ...pictures.values()].reduce((sum, { length }) => sum + length, 0)

/** A room, or another state of it, for a job. It counts against the request's share of memory. */
export async function heldSource(c: Context, rooms: Rooms, id: string, state?: Uint8Array): Promise<Source> {
  const source = await rooms.source(id, state)
  c.var.traffic.hold(sizeOf(source))
  return source
}

/** Rooms for one download. One that is named again is loaded once, and counts each time, since it is written each time. */
export async function heldSources(c: Context, rooms: Rooms, ids: string[]): Promise<Source[]> {
  const loaded = new Map<string, Source>()
  let bytes = 0
  for (const id of new Set(ids)) {
    const source = await heldSource(c, rooms, id)
    enforce('exportBytes', (bytes += sizeOf(source) * ids.filter((named) => named === id).length))
    loaded.set(id, source)
  }
  return ids.map((id) => loaded.get(id)!)
}
