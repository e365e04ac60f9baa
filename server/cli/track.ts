import { readFile } from 'node:fs/promises'
import { hostname } from 'node:os'
import { resolve } from 'node:path'
import envPaths from 'env-paths'
import * as z from 'zod/mini'
import { readJson } from '../../shared/json.ts'
import { writeFiles } from '../files/write.ts'
import { sha256 } from '../hash.ts'

/** What this machine last did with a file. It is kept with the user's own data, so that the game's folder stays clean. */
const trackSchema = z.object({
  /** The state of the room that the file held, or '' if the server kept none. */
  base: z.string(),
  /** Of the files that Tileroom wrote or was given, by full path. */
  hashes: z.record(z.string(), z.string()),
  /** The `--root` and the `layer` option that it was pulled with. */
  root: z.optional(z.string()),
  layer: z.optional(z.string()),
  /** The full paths outside the root that the file named before any room wrote it. */
  own: z.optional(z.array(z.string())),
})

export type Track = z.output<typeof trackSchema>

const trackFolder = () => envPaths('tileroom', { suffix: '' }).data
const trackName = (file: string, room: string) => `${sha256(`${room} ${resolve(file)}`).slice(0, 32)}.json`

/** A file that belongs to no room, such as the output of `convert`, has the room ''. */
export async function readTrack(file: string, room = ''): Promise<Track | undefined> {
  const text = await readFile(resolve(trackFolder(), trackName(file, room)), 'utf8').catch(() => '')
  return trackSchema.safeParse(readJson(text)).data
}

export async function writeTrack(file: string, room: string, track: Track): Promise<void> {
  await writeFiles(trackFolder(), [{ path: trackName(file, room), data: [JSON.stringify(track)] }])
}

/** Tells this file's place from others, without telling the server where it is. */
export const holderOf = (file: string): string => sha256(`${hostname()} ${resolve(file)}`).slice(0, 16)
