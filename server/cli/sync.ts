import { readFile } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import envPaths from 'env-paths'
import * as z from 'zod/mini'
import { parseLink } from '../../shared/connection/link.ts'
import { compareFile } from '../../shared/connection/push.ts'
import { request, RequestError } from '../../shared/connection/request.ts'
import { readJson } from '../../shared/json.ts'
import { openDocument } from '../../shared/document/stored.ts'
import { enforceOptions, formatNamed, writerFor } from '../../shared/formats/convert.ts'
import { pictureHashes } from '../../shared/level/level.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { UserError } from '../../shared/messages/message.ts'
import { readLevelFile } from '../files/read.ts'
import { hashOfFile, writeFiles } from '../files/write.ts'
import { sha256 } from '../hash.ts'
import { joinRoom } from '../library.ts'
import { refuse } from '../messages.ts'
import { writeAndTell, type Flags } from './files.ts'
import { print, printProblems, warn } from './report.ts'

const POLL_MILLISECONDS = 250

/** What this machine last did with a file. It is kept with the user's own data, so that the game's folder stays clean. */
const trackSchema = z.object({ base: z.string(), hashes: z.record(z.string(), z.string()) })
type Track = z.output<typeof trackSchema>
const trackFolder = envPaths('tileroom', { suffix: '' }).data
const trackName = (file: string, link: string) =>
  `${sha256(`${parseLink(link).id} ${resolve(file)}`).slice(0, 32)}.json`

async function readTrack(file: string, link: string): Promise<Track> {
  const text = await readFile(resolve(trackFolder, trackName(file, link)), 'utf8').catch(() => '')
  return trackSchema.safeParse(readJson(text)).data ?? { base: '', hashes: {} }
}

const writeTrack = (file: string, link: string, track: Track) =>
  writeFiles(trackFolder, [{ path: trackName(file, link), data: [JSON.stringify(track)] }])

/** Compares a file with its room. `act` is called while the room is still joined. */
async function compared<Result>(
  file: string,
  link: string,
  flags: Flags,
  act: (merged: Awaited<ReturnType<typeof compareFile>>, read: string[]) => Result | Promise<Result>,
): Promise<Result> {
  const { files, format } = await readLevelFile(file, { from: flags.from, options: flags.option })
  const form = new FormData()
  for (const [name, value] of Object.entries({
    ...flags.option,
    map: flags.option?.map ?? basename(file),
    format: format.id,
  }))
    form.set(name, value)
  for (const [path, bytes] of files) form.append('files', new Blob([bytes as Uint8Array<ArrayBuffer>]), path)
  const room = await joinRoom(link)
  try {
    room.connection.awareness.setLocalStateField('name', basename(file))
    const merged = await compareFile(room.connection, form, (await readTrack(file, link)).base)
    return await act(
      merged,
      [...files.keys()].map((path) => resolve(file, '..', path)),
    )
  } finally {
    room.leave()
  }
}

export function push(file: string, link: string, flags: Flags): Promise<void> {
  return compared(file, link, flags, async ({ changes, conflicts, apply }, read) => {
    const base = await apply()
    const hashes = await Promise.all(
      read.map(async (path) => [path, (await hashOfFile(path)) ?? ''] as const),
    )
    await writeTrack(file, link, { base, hashes: Object.fromEntries(hashes) })
    printProblems(conflicts, file)
    print(
      `Changes merged: ${changes}. Conflicts${conflicts.length ? ", in which the room's side stayed" : ''}: ${conflicts.length}.`,
    )
  })
}

export async function pull(link: string, file: string, flags: Flags & { watch?: boolean }): Promise<void> {
  const { origin, id, key } = parseLink(link)
  const call = (path: string, init?: RequestInit) => request(`${origin}/api/rooms/${id}${path}`, key, init)
  const bytesOf = async (response: Response) =>
    new Uint8Array(
      await response.arrayBuffer().catch((): never => {
        throw refuse('busy')
      }),
    )
  const pictures = new Map<string, Uint8Array>()
  let tag = ''
  let told = ''
  const tell = (text: string, say: () => void) => {
    if (text !== told) say()
    told = text
  }

  async function once(): Promise<void> {
    const response = await call('/pull', { method: 'POST', headers: tag ? { 'If-None-Match': tag } : {} })
    if (response.status === 304) return
    const { level } = openDocument(await bytesOf(response))
    enforceOptions(flags.option ?? {}, flags.to ? formatNamed(flags.to) : writerFor(file, level))
    for (const hash of pictureHashes(level))
      if (!pictures.has(hash)) pictures.set(hash, await bytesOf(await call(`/pictures/${hash}`)))
    const track = await readTrack(file, link)
    // A file that this machine did not write may go only if the room has all that is in it.
    let spare: Promise<boolean> | undefined
    const { hashes, notes } = await writeAndTell({ level, pictures }, file, flags, async (path, present) => {
      if (track.hashes[path] === present) return
      spare ??= compared(
        file,
        link,
        { from: flags.to },
        ({ changes, conflicts }) => changes + conflicts.length === 0,
      ).catch(() => false)
      if (!(await spare)) throw refuse('file-changed', { path: file })
    })
    await writeTrack(file, link, {
      base: response.headers.get('Tileroom-Base') ?? '',
      hashes: { ...track.hashes, ...Object.fromEntries(hashes) },
    })
    tell(JSON.stringify(notes), () => notes.forEach(warn))
    print(`Wrote ${file}`)
    tag = response.headers.get('ETag') ?? ''
  }

  for (; ; await sleep(POLL_MILLISECONDS)) {
    try {
      await once()
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      const { status = 0, body = {} } = error instanceof RequestError ? error : {}
      const { problems = [] } = Object(body) as { problems?: Problem[] }
      tell(JSON.stringify(problems), () => printProblems(problems, file, console.error))
      const passing = status === 422 || status >= 500 || ['unreachable', 'busy'].includes(error.detail.code)
      if (!flags.watch || !passing) throw error
      if (status !== 422) await sleep(3 * POLL_MILLISECONDS)
    }
    if (!flags.watch) return
  }
}
