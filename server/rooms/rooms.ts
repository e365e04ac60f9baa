import { CLOSE } from '../../shared/connection/protocol.ts'
import { refuse as refuseJoin } from '../../shared/connection/messages.ts'
import { LevelDocument } from '../../shared/document/level-document.ts'
import { docOf } from '../../shared/document/stored.ts'
import type { NewRoom } from '../jobs/create.ts'
import type { Source } from '../jobs/export.ts'
import { refuse } from '../messages.ts'
import { addRoom } from '../storage/add-room.ts'
import type { Claim } from '../storage/file-claims.ts'
import type { RoomRecord } from '../storage/store.ts'
import { FileClaim } from './file-claim.ts'
import { frame } from './frames.ts'
import { HEARTBEAT } from './presence.ts'
import { Room } from './room.ts'
import type { Services } from './services.ts'
import { nextTurn } from './turn.ts'

const HEARTBEAT_MILLISECONDS = 10_000
const SILENT_MILLISECONDS = 90_000
const KEEP_DELETED_MILLISECONDS = 30 * 86_400_000

/** The rooms in memory. A room is loaded once, however many ask, and not again until it has saved and left. */
export class Rooms {
  private readonly loading = new Map<string, Promise<Room>>()
  private readonly loaded = new Map<string, Room>()
  private readonly timers: NodeJS.Timeout[]
  private stopped = false

  constructor(
    readonly services: Services,
    private readonly idleMilliseconds: number,
  ) {
    const every = (milliseconds: number, work: () => unknown) =>
      setInterval(
        () =>
          void (async () => work())().catch((error: unknown) =>
            services.log.warn({ err: error }, 'Upkeep failed'),
          ),
        milliseconds,
      )
    this.timers = [
      every(Math.min(1000, idleMilliseconds), () => this.sweep()),
      every(HEARTBEAT_MILLISECONDS, () => this.beat()),
      every(3_600_000, () => this.purge()),
    ]
  }

  /** With `claim`, the room goes on writing a level file that is already there. */
  async create(newRoom: NewRoom, claim?: Claim) {
    const { store } = this.services
    const room = await addRoom(store, newRoom, claim)
    // With other servers about, the room belongs to whichever its traffic goes to.
    if (!store.shared) await this.open(room.id)
    return room
  }

  /** Undefined for a room that never was. It does not load the room. */
  async record(id: string): Promise<RoomRecord | undefined> {
    const { store } = this.services
    return (store.shared ? undefined : this.live(id)?.record) ?? store.room(id)
  }

  /** The room if it is in memory. */
  live(id: string): Room | undefined {
    const room = this.loaded.get(id)
    return room?.closed ? undefined : room
  }

  async open(id: string): Promise<Room> {
    for (;;) {
      if (this.stopped) throw refuse('busy')
      if (!this.loading.has(id)) this.loading.set(id, this.load(id))
      const room = await this.loading.get(id)!
      if (!room.closed) return room.current()
      await room.closed
    }
  }

  /** A room's document. It does not load the room. */
  async updates(id: string): Promise<Uint8Array[]> {
    const state = this.live(id)?.current().state()
    return state ? [state] : this.services.store.updates(id)
  }

  /** For a job: the room's document or another state of it, and the pictures that it uses. */
  async source(id: string, state?: Uint8Array): Promise<Source> {
    const { store, jobs } = this.services
    const updates = state ? [state] : await this.updates(id)
    return {
      updates,
      pictures: await store.blobs('pictures', id, await jobs.run('picturesUsed', updates, { owner: id })),
    }
  }

  /** Its level file goes, and the rest stays in the store until it is purged. */
  async delete(id: string): Promise<void> {
    const closing = async () => (await this.loading.get(id)?.catch(() => undefined))?.close(CLOSE.deleted)
    await closing()
    await this.services.store.setDeleted(id, Date.now())
    await closing()
    await (await new FileClaim(this.services, id).load()).release()
  }

  purge(): Promise<void> {
    return this.services.store.purge(Date.now() - KEEP_DELETED_MILLISECONDS)
  }

  async close(): Promise<void> {
    this.stopped = true
    this.timers.forEach(clearInterval)
    await Promise.allSettled(
      [...this.loading.values()].map(async (room) => (await room).close(CLOSE.restarting)),
    )
  }

  /** For a store that will not take them: gives up the edits that are not saved. */
  abandon(): void {
    for (const room of this.loaded.values()) void room.close(CLOSE.restarting, false)
  }

  private async load(id: string): Promise<Room> {
    const { store, metrics } = this.services
    const forget = () => {
      this.loading.delete(id)
      this.loaded.delete(id)
      metrics.rooms.set(this.loaded.size)
    }
    try {
      const stored = await store.claim(id)
      if (!stored) throw refuse('no-room')
      // Each step can be long for a large room, so other rooms get a turn between them.
      const doc = docOf(stored.updates)
      await nextTurn()
      const document = new LevelDocument(doc)
      if (document.newerFormat) throw refuseJoin('newerFormat')
      await nextTurn()
      const room = new Room(this.services, stored.record, document, stored, forget)
      metrics.rooms.set(this.loaded.set(id, room).size)
      return room
    } catch (error) {
      forget()
      throw error
    }
  }

  /** Unloads idle rooms, and lets go of those that the database has given to another server. */
  private async sweep(): Promise<void> {
    const { store } = this.services
    const rooms = [...this.loaded.values()]
    for (const room of rooms)
      if (room.idle && Date.now() - room.usedAt > this.idleMilliseconds) void room.close(CLOSE.tryAgain)
    if (!store.shared || rooms.length === 0) return
    const epochs = await store.epochs(rooms.map(({ record }) => record.id))
    for (const room of rooms)
      if (epochs.get(room.record.id) !== room.record.epoch) void room.close(CLOSE.tryAgain, false)
  }

  private beat(): void {
    const heartbeat = frame(HEARTBEAT)
    for (const room of this.loaded.values()) {
      for (const peer of room.relay.peers) {
        if (Date.now() - peer.heardAt > SILENT_MILLISECONDS) peer.socket.terminate()
        if (peer.open) peer.socket.ping()
        peer.send(heartbeat)
      }
    }
  }
}
