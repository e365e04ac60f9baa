import type { Context } from 'hono'
import { enforce } from '../../shared/level/limits.ts'
import type { Source } from '../jobs/export.ts'
import { refuse } from '../messages.ts'
import type { LevelFile } from '../rooms/level-file.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { bytesOfAll, type Blobs, type BlobTable, type ValidLevel } from '../storage/store.ts'
import { hashesUnder, versionsOf } from '../storage/versions.ts'
import { jobFor } from './traffic.ts'

/** The store reads this much at a time, so that other rooms' edits are saved in between. */
const BYTES_A_READ = 8 * 1024 * 1024

const sizeOf = ({ updates, pictures }: Source): number => bytesOfAll([...updates, ...pictures.values()])

function inReads(sizes: Map<string, number>): string[][] {
  const reads: string[][] = []
  let bytes = Infinity
  for (const [hash, size] of sizes) {
    if (bytes + size > BYTES_A_READ) {
      reads.push([])
      bytes = 0
    }
    bytes += size
    reads.at(-1)!.push(hash)
  }
  return reads
}

/** What one request loads of one room. Each part counts against the request's share of memory before it is read. */
export class RoomLoader {
  constructor(
    private readonly c: Context,
    private readonly rooms: Rooms,
    private readonly id: string,
  ) {}

  async blobs(table: BlobTable, hashes: Iterable<string>): Promise<Blobs> {
    const { store } = this.rooms.services
    const { traffic } = this.c.var
    const sizes = await store.sizes(table, this.id, hashes)
    await traffic.holdInTurn(
      this.id,
      [...sizes.values()].reduce((sum, size) => sum + size, 0),
    )
    const blobs: Blobs = new Map()
    for (const read of inReads(sizes)) {
      traffic.enforceWanted()
      for (const [hash, data] of await store.blobs(table, this.id, read)) blobs.set(hash, data)
    }
    return blobs
  }

  async pagesUnder(roots: string[]): Promise<Blobs> {
    return this.blobs('pages', await hashesUnder(this.rooms.services.store, this.id, roots))
  }

  async updates(): Promise<Uint8Array[]> {
    const { c, rooms, id } = this
    await c.var.traffic.holdInTurn(id, await rooms.services.store.bytesIn('updates', id))
    return rooms.updates(id)
  }

  async lastValid(file: LevelFile): Promise<ValidLevel | undefined> {
    await this.c.var.traffic.holdInTurn(this.id, await file.lastValidBytes())
    return file.lastValid()
  }

  /** A version as a document. */
  async version(versionId: string): Promise<Uint8Array> {
    const { c, rooms, id } = this
    const { store, jobs } = rooms.services
    const { root } = (await versionsOf(store, id)).find((version) => version.id === versionId) ?? {}
    if (!root) throw refuse('not-found')
    return jobs.run('versionDocument', { root, pages: await this.pagesUnder([root]) }, jobFor(c, id))
  }

  /** For a job: the room's document or another state of it, and the pictures that it uses. */
  async source(state?: Uint8Array): Promise<Source> {
    if (state) await this.c.var.traffic.holdInTurn(this.id, state.length)
    return this.withPictures(state ? [state] : await this.updates())
  }

  /** For a document that is counted already. */
  async withPictures(updates: Uint8Array[]): Promise<Source> {
    const { c, rooms, id } = this
    const used = await rooms.services.jobs.run('picturesUsed', updates, jobFor(c, id))
    return { updates, pictures: await this.blobs('pictures', used) }
  }
}

/** Rooms for one download. One that is named again is loaded once, and counts each time, since it is written each time. */
export async function loadSources(c: Context, rooms: Rooms, ids: string[]): Promise<Source[]> {
  const loaded = new Map<string, Source>()
  let bytes = 0
  for (const id of new Set(ids)) {
    const source = await new RoomLoader(c, rooms, id).source()
    enforce('exportBytes', (bytes += sizeOf(source) * ids.filter((named) => named === id).length))
    loaded.set(id, source)
  }
  return ids.map((id) => loaded.get(id)!)
}
