import { CLOSE, type Keys, type Role } from '../../shared/connection/protocol.ts'
import { refuse as refuseJoin } from '../../shared/connection/messages.ts'
import { MaintainedLevel } from './maintained-level.ts'
import { openUpdates } from '../../shared/updates/stored-updates.ts'
import type { NewRoom } from '../jobs/create.ts'
import { refuse } from '../messages.ts'
import { addRoom } from '../storage/add-room.ts'
import type { Claim } from '../storage/file-claims.ts'
import type { RoomRecord } from '../storage/store.ts'
import { FileClaim } from './file-claim.ts'
import { isHeapFull, mayLoad } from './heap.ts'
import { repeat } from './repeat.ts'
import { Room } from './room.ts'
import type { Services } from './services.ts'
import { nextTurn } from './turn.ts'

const HEARTBEAT_MILLISECONDS = 10_000

function useKeys(room: Room, keys: Keys): void {
  const before = room.record.keys
  room.record.keys = keys
  for (const peer of room.relay.peers) if (keys[peer.role] !== before[peer.role]) peer.close(CLOSE.revoked)
}

/** The rooms in memory. A room is loaded once, however many ask, and not again until it has saved and left. */
export class Rooms {
  private readonly loading = new Map<string, Promise<Room>>()
  private readonly loaded = new Map<string, Room>()
  private readonly timers: { stop(): void }[]
  /** A record that was read before this last rose may have a key that is gone. */
  private replacedKeys = 0
  private stopped = false

  constructor(
    readonly services: Services,
    private readonly idleMilliseconds: number,
  ) {
    const { log } = services
    this.timers = [
      repeat(Math.min(1000, idleMilliseconds), log, () => this.unloadIdle()),
      repeat(1000, log, () => this.relieveHeap()),
      repeat(1000, log, () => this.followStore([...this.loaded.values()])),
      repeat(HEARTBEAT_MILLISECONDS, log, () => this.heartbeat()),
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

  /** Undefined for a room that never was. It does not load the room. One in memory is known even without the store. */
  async record(id: string): Promise<RoomRecord | undefined> {
    const room = this.live(id)
    if (room) await this.followStore([room]).catch(() => {})
    return this.live(id)?.record ?? this.services.store.room(id)
  }

  /** Whoever came in by the old key is disconnected. */
  async replaceKey(id: string, role: Role): Promise<string> {
    const key = await this.services.store.replaceKey(id, role)
    this.replacedKeys++
    const room = await this.loading.get(id)?.catch(() => undefined)
    if (room) useKeys(room, { ...room.record.keys, [role]: key })
    return key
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

  /** Its level file goes, and the rest stays in the store until it is purged. */
  async delete(id: string): Promise<void> {
    const closing = async () => (await this.loading.get(id)?.catch(() => undefined))?.close(CLOSE.deleted)
    await closing()
    await this.services.store.setDeleted(id, Date.now())
    await closing()
    await (await new FileClaim(this.services, id).load()).releaseAll()
  }

  async close(): Promise<void> {
    this.stopped = true
    for (const timer of this.timers) timer.stop()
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
      if (!(await mayLoad(stored.updates))) throw refuse('no-memory')
      // Each step can be long for a large room, so other rooms get a turn between them.
      const opened = openUpdates(stored.updates)
      await nextTurn()
      const document = new MaintainedLevel(opened.doc)
      if (document.newerFormat) throw refuseJoin('newerFormat')
      await nextTurn()
      const room = new Room(this.services, { ...stored, ...opened }, document)
      room.unloaded.on(forget)
      metrics.rooms.set(this.loaded.set(id, room).size)
      return room
    } catch (error) {
      forget()
      throw error
    }
  }

  private async relieveHeap(): Promise<void> {
    if (!isHeapFull()) return
    const [largest] = [...this.loaded.values()].sort((a, b) => b.journal.storedBytes - a.journal.storedBytes)
    await largest?.close(CLOSE.tryAgain)
  }

  private unloadIdle(): void {
    for (const room of this.loaded.values())
      if (room.idleFor > this.idleMilliseconds) void room.close(CLOSE.tryAgain)
  }

  /** Lets go of rooms that another server has taken, and takes up keys that the host has replaced. */
  private async followStore(rooms: Room[]): Promise<void> {
    if (rooms.length === 0) return
    const { replacedKeys } = this
    const epochs = rooms.map(({ record }) => record.epoch)
    const stored = await this.services.store.roomsById(rooms.map(({ record }) => record.id))
    for (const [i, room] of rooms.entries()) {
      const record = stored.get(room.record.id)
      const lost = record?.epoch !== epochs[i] && room.record.epoch === epochs[i]
      if (lost) void room.close(CLOSE.tryAgain, false)
      else if (record && replacedKeys === this.replacedKeys) useKeys(room, record.keys)
    }
  }

  private heartbeat(): void {
    for (const room of this.loaded.values()) room.relay.heartbeat()
  }
}
