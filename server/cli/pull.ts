import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod/mini'
import { parseLink } from '../../shared/connection/link.ts'
import { request, RequestError } from '../../shared/connection/request.ts'
import { openDocument } from '../../shared/document/stored.ts'
import { enforceOptions, formatNamed, writerFor } from '../../shared/formats/convert.ts'
import { pictureHashes } from '../../shared/level/level.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { UserError } from '../../shared/messages/message.ts'
import { refuse } from '../messages.ts'
import type { Flags } from './files.ts'
import { PullTarget, type RoomReader } from './pull-target.ts'
import { print, printProblems, warn } from './report.ts'
import { holderOf } from './track.ts'

const POLL_MILLISECONDS = 250
/** Faults that `--watch` waits out. */
const PASSING = ['unreachable', 'busy', 'file-in-use']

const basesSchema = z.object({ possible: z.array(z.string()), imported: z.optional(z.string()) })

const bytesOf = async (response: Response) =>
  new Uint8Array(
    await response.arrayBuffer().catch((): never => {
      throw refuse('busy')
    }),
  )

class Remote implements RoomReader {
  readonly id: string
  readonly pictures = new Map<string, Uint8Array>()

  constructor(private readonly link: string) {
    this.id = parseLink(link).id
  }

  call(path: string, init?: RequestInit): Promise<Response> {
    const { origin, key } = parseLink(this.link)
    return request(`${origin}/api/rooms/${this.id}${path}`, key, init)
  }

  readonly picture = async (hash: string) => {
    if (!this.pictures.has(hash)) this.pictures.set(hash, await bytesOf(await this.call(`/pictures/${hash}`)))
    return this.pictures.get(hash)
  }

  async bases(recorded: string | undefined) {
    const response = await this.call(recorded === undefined ? '/bases' : `/bases?recorded=${recorded}`)
    return basesSchema.parse(await response.json())
  }

  async version(id: string) {
    return openDocument(await bytesOf(await this.call(`/versions/${id}`))).level
  }
}

export async function pull(link: string, file: string, flags: Flags & { watch?: boolean }): Promise<void> {
  const room = new Remote(link)
  let tag = ''
  let told = ''
  const tell = (text: string, say: () => void) => {
    if (text !== told) say()
    told = text
  }

  async function once(): Promise<void> {
    const headers: HeadersInit = tag ? { 'If-None-Match': tag } : {}
    const response = await room.call(`/pull?holder=${holderOf(file)}`, { method: 'POST', headers })
    if (response.status === 304) return
    const { level } = openDocument(await bytesOf(response))
    enforceOptions(flags.option ?? {}, flags.to ? formatNamed(flags.to) : writerFor(file, level))
    for (const hash of pictureHashes(level)) await room.picture(hash)
    // What someone edits while the file is being watched is not what they agreed to drop.
    const target = new PullTarget(room, { level, pictures: room.pictures }, file, {
      ...flags,
      force: flags.force && !tag,
    })
    const base = response.headers.get('Tileroom-Base') ?? ''
    const notes = await target.write(base)
    if (base) await room.call(`/pull/${base}?holder=${holderOf(file)}`, { method: 'POST' })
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
      const { detail } = error
      if (flags.watch && detail.code === 'file-in-use') tell(detail.code, () => warn(detail))
      else tell(JSON.stringify(problems), () => printProblems(problems, file, console.error))
      const passing = [422, 429].includes(status) || status >= 500 || PASSING.includes(detail.code)
      if (!flags.watch || !passing) throw error
      if (status !== 422) await sleep(3 * POLL_MILLISECONDS)
    }
    if (!flags.watch) return
  }
}
