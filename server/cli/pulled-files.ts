import { dirname, resolve } from 'node:path'
import { readLevelFile, type ReadOptions } from '../files/read.ts'
import { warn } from './report.ts'
import { say } from './sync-messages.ts'
import { readTrack, writeTrack } from './track.ts'

/** Stands for the room in a record that holds whichever room the file came from. */
const ANY_ROOM = '*'

/**
 * Notes that a room may have written a file's paths. `ownPaths` gives those outside the root that the file named
 * before, and is asked only the first time, so that a room's path never becomes the user's own.
 */
export async function markAsFromRoom(
  file: string,
  root: string,
  ownPaths = async (): Promise<string[]> => [],
): Promise<void> {
  const known = await readTrack(file, ANY_ROOM)
  if (known?.root === root) return
  await writeTrack(file, ANY_ROOM, { base: '', hashes: {}, root, own: known?.own ?? (await ownPaths()) })
}

/** Reads a map for a command. Where a room wrote its paths, they lead only into its root, or into `root` if given. */
export async function readMap(file: string, { root, ...options }: ReadOptions & { root?: string }) {
  const track = await readTrack(file, ANY_ROOM)
  if (!track?.root) return readLevelFile(file, options)
  const within = resolve(root ?? track.root)
  const imported = await readLevelFile(file, { ...options, within })
  const outside = imported.outside.map((path) => resolve(dirname(file), path))
  if (outside.length === 0) return imported
  if (outside.every((path) => track.own?.includes(path))) return readLevelFile(file, options)
  warn(say('not-read', { root: within, names: imported.outside.join(', ') }))
  return imported
}
