import disposition from 'content-disposition'
import type { Context } from 'hono'
import type * as z from 'zod/mini'
import { check, decodeText, parseJson } from '../../shared/formats/text.ts'
import { enforce, type Limit } from '../../shared/level/limits.ts'
import type { Problem } from '../../shared/level/problem.ts'
import type { Message } from '../../shared/messages/message.ts'
import { say } from '../messages.ts'
import { busyAt } from './transfers.ts'

/** Refused by its declared length if it has one, and otherwise as soon as it passes the limit. */
async function readPieces({ req, var: { traffic } }: Context, limit: Limit): Promise<Uint8Array[]> {
  const declared = Number(req.header('Content-Length') ?? 0)
  enforce(limit, declared)
  traffic.hold(declared)
  let pieces: Uint8Array[] | undefined = []
  traffic.dropBody = () => (pieces = undefined)
  let size = 0
  for await (const piece of (req.raw.body ?? []) as AsyncIterable<Uint8Array>) {
    if (!pieces) break
    enforce(limit, (size += piece.length))
    if (size > declared) traffic.hold(piece.length)
    pieces.push(piece)
  }
  traffic.dropBody = undefined
  if (!pieces) throw busyAt('transferBytes')
  return pieces
}

export const readBody = async (c: Context, limit: Limit): Promise<Uint8Array> =>
  Buffer.concat(await readPieces(c, limit))

export const readJson = async <Output>(c: Context, schema: z.ZodMiniType<Output>): Promise<Output> =>
  check(schema, parseJson(decodeText(await readBody(c, 'requestBytes'), 'request'), 'request'), 'request')

export const readForm = async (c: Context) => ({
  body: await readPieces(c, 'importBytes'),
  type: c.req.header('Content-Type') ?? '',
})

export function sendBytes(
  c: Context,
  bytes: Uint8Array,
  type: string,
  headers: Record<string, string> = {},
): Response {
  c.var.traffic.holdOnly(bytes.length)
  // A response copies bytes, but not a stream.
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      stream.enqueue(bytes)
      stream.close()
    },
  })
  return c.body(body, 200, { 'Content-Type': type, 'Content-Length': String(bytes.length), ...headers })
}

export const FOR_EVER = { 'Cache-Control': 'private, max-age=31536000, immutable' }

/** Sets the ETag, and says whether the client has that already. */
export function isFresh(c: Context, tag: string): boolean {
  c.header('ETag', `"${tag}"`)
  c.header('Cache-Control', 'private, no-cache')
  return c.req.header('If-None-Match')?.includes(`"${tag}"`) ?? false
}

export const sendProblems = (c: Context, problems: Problem[]): Response =>
  c.json({ error: say('invalid-level'), problems }, 422)

/** Proxies refuse long headers. */
const LONGEST_NOTES = 3500

type Download =
  | { problems: Problem[] }
  | { problems?: undefined; name: string; mime: string; bytes: Uint8Array; notes: Message[] }

export function sendDownload(c: Context, download: Download): Response {
  if (download.problems) return sendProblems(c, download.problems)
  const { name, mime, bytes, notes } = download
  const encoded = (most: number) =>
    encodeURIComponent(
      JSON.stringify(
        notes.map(({ code, text, place }) => ({
          code,
          place,
          text: { en: text.en.slice(0, most), zh: text.zh.slice(0, most / 2) },
        })),
      ),
    )
  const header =
    [2000, 200, 80].map(encoded).find(({ length }) => length <= LONGEST_NOTES) ??
    encodeURIComponent(JSON.stringify([say('many-notes')]))
  return sendBytes(c, bytes, mime, { 'Content-Disposition': disposition(name), 'Tileroom-Notes': header })
}
