import { beat, forgetServer, nextAbandonedRoom } from '../storage/servers.ts'
import type { Room } from './room.ts'
import type { Services } from './services.ts'

export const BEAT_MILLISECONDS = 1000
/** A server is taken to have ended once its count has stood still for this many beats of ours. No clock is compared. */
const SILENT_BEATS = 5

/** Writes the level files of the rooms that a server had open when it crashed, one room at a time. */
export class CatchUp {
  private heard = new Map<string, { beats: number; silentFor: number }>()
  private working = false
  private due = true

  constructor(
    private readonly services: Services,
    private readonly open: (id: string) => Promise<Room>,
  ) {}

  /** With SQLite there is work only at the start. With a shared store, there is whenever another server ends. */
  async tick(): Promise<void> {
    if (this.services.store.shared) await this.forgetSilentServers()
    if (!this.due || this.working) return
    this.due = false
    this.working = true
    this.writeFiles()
      .catch(() => (this.due = true))
      .finally(() => (this.working = false))
  }

  private async forgetSilentServers(): Promise<void> {
    const { store } = this.services
    const before = this.heard
    const counts = await beat(store)
    this.heard = new Map()
    for (const [id, beats] of counts) {
      const last = before.get(id)
      const silentFor = last?.beats === beats ? last.silentFor + 1 : 0
      this.heard.set(id, { beats, silentFor })
      if (silentFor < SILENT_BEATS) continue
      await forgetServer(store, id)
      this.due = true
    }
  }

  private async writeFiles(): Promise<void> {
    const { store, log } = this.services
    for (let id = await nextAbandonedRoom(store, ''); id; id = await nextAbandonedRoom(store, id)) {
      try {
        await (await this.open(id)).file.refresh()
      } catch (error) {
        log.warn({ room: id, err: error }, 'The level file did not catch up')
      }
    }
  }
}
