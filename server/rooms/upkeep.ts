import { BEAT_MILLISECONDS, CatchUp } from './catch-up.ts'
import { repeat } from './repeat.ts'
import type { Rooms } from './rooms.ts'
import { removeUnusedPictures } from './unused-pictures.ts'

const HOUR = 3_600_000
const KEEP_DELETED_MILLISECONDS = 30 * 24 * HOUR

/** Starts the work on rooms that nobody is in, and returns a function that stops it. None of it can fail the start. */
export async function startUpkeep(rooms: Rooms): Promise<() => void> {
  const { services } = rooms
  const { store, log } = services
  const catchUp = new CatchUp(services, (id) => rooms.open(id))
  const files = repeat(BEAT_MILLISECONDS, log, () => catchUp.tick())
  const deleted = repeat(HOUR, log, () => store.purge(Date.now() - KEEP_DELETED_MILLISECONDS))
  const pictures = repeat(HOUR, log, () => removeUnusedPictures(services, (id) => rooms.updates(id)))
  await files.now()
  await deleted.now()
  void pictures.now()
  return () => [files, deleted, pictures].forEach(({ stop }) => stop())
}
