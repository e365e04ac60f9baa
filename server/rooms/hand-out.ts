import { addVersion, newVersion, versionsOf } from '../storage/versions.ts'
import type { Rooms } from './rooms.ts'

/** A room that is not in memory stays out of it, since it may be another server's. */
async function keepBase(rooms: Rooms, room: string, holder: string, updates: Uint8Array[]): Promise<string> {
  const recorder = updates.length === 1 && rooms.live(room)?.recorder
  if (recorder) return (await recorder.keep('base', holder, updates[0])).root
  const { store, jobs } = rooms.services
  const { root, pages } = await jobs.run('basePages', updates, { owner: room })
  const latest = (await versionsOf(store, room)).find(
    ({ reason, name }) => reason === 'base' && name === holder,
  )
  if (latest?.root !== root) await addVersion(store, room, newVersion(root, 'base', holder), pages)
  return root
}

/** Keeps a state that is leaving as a file, and gives its name as a base. The file leaves even if the store is full. */
export const handOut = (rooms: Rooms, room: string, holder: string, updates: Uint8Array[]): Promise<string> =>
  keepBase(rooms, room, holder, updates).catch((error: unknown) => {
    rooms.services.log.error({ room, err: error }, 'A base was not kept')
    return ''
  })
