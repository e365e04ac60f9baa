import { Hono, type Context } from 'hono'
import { cors } from 'hono/cors'
import * as z from 'zod/mini'
import { CLOSE, type Role } from '../../shared/connection/protocol.ts'
import { formatNamed } from '../../shared/formats/convert.ts'
import { sniffPicture } from '../../shared/formats/picture-file.ts'
import { enforce } from '../../shared/level/limits.ts'
import { isValid } from '../../shared/level/problem.ts'
import { sha256 } from '../hash.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { putBlobs } from '../storage/store.ts'
import { admit, keyOf } from './access.ts'
import { FOR_EVER, isFresh, readBody, readJson, sendBytes, sendDownload, sendProblems } from './bodies.ts'

export const entering = (rooms: Rooms) => (c: Context, least: Role) =>
  admit(rooms, c.req.param('id')!, keyOf(c), least)

/** A slot for a new tileset. */
export async function takeSlot(rooms: Rooms, id: string): Promise<number> {
  const { tilesets } = (await rooms.open(id)).document.sketch
  return rooms.services.store.takeSlot(id, (tilesets.at(-1)?.slot ?? 0) + 1)
}

/** Under `/api/rooms/:id`. */
export function roomRoutes(rooms: Rooms): Hono {
  const { store, jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()
  const forGames = cors({
    allowMethods: ['GET'],
    allowHeaders: ['Authorization', 'If-None-Match'],
    exposeHeaders: ['ETag'],
    maxAge: 600,
  })
  app.use('/level', forGames).use('/pictures/:hash', forGames)

  app.get('/', async (c) => {
    const { id, record, role } = await enter(c, 'view')
    const { owner, edit, view } = record.keys
    const keys = { owner: { owner, edit, view }, edit: { edit, view }, view: { view } }[role]
    return c.json({ id, name: record.name, updatedAt: record.updatedAt, role, keys })
  })

  app.delete('/', async (c) => {
    await rooms.delete((await enter(c, 'owner')).id)
    return c.body(null, 204)
  })

  app.post('/keys', async (c) => {
    const { id } = await enter(c, 'owner')
    const { role } = await readJson(c, z.object({ role: z.enum(['edit', 'view']) }))
    const key = await store.replaceKey(id, role)
    const room = await rooms.open(id)
    room.record.keys[role] = key
    for (const peer of room.relay.peers) if (peer.role === role) peer.close(CLOSE.revoked)
    return c.json({ keys: room.record.keys })
  })

  app.post('/save', async (c) => {
    const { id, role } = await enter(c, 'edit')
    const room = await rooms.open(id)
    await room.file.refresh(true)
    return c.json(room.status(role))
  })

  app.get('/export', async (c) => {
    const { id, role } = await enter(c, 'view')
    const { format = 'level', draft, key: _key, ...options } = c.req.query()
    const room = await rooms.open(id)
    await room.numbering
    const state = room.state()
    const request = { source: await rooms.source(id, state), format, options, draft: draft === '1' }
    const download = await jobs.run('exportLevel', request, { signal: c.req.raw.signal })
    if (!download.problems && role !== 'view' && formatNamed(format).reads)
      room.timeline.checkpoint('base', state)
    return sendDownload(c, download)
  })

  app.get('/level', async (c) => {
    const { id } = await enter(c, 'view')
    const { format = 'level', key: _key, ...options } = c.req.query()
    const { file } = await rooms.open(id)
    if (!file.large || !file.hash) await file.refresh()
    const tagOf = (hash: string) => sha256(JSON.stringify([hash, format, options])).slice(0, 32)
    if (file.hash && isFresh(c, tagOf(file.hash))) return c.body(null, 304)
    const valid = await store.valid(id)
    if (!valid) return c.json({ error: refuse('never-valid').detail, problems: file.problems }, 404)
    isFresh(c, tagOf(valid.hash))
    if (format === 'level') return sendBytes(c, await jobs.run('levelJson', valid.data), 'application/json')
    const main = await jobs.run('mainFile', { source: await rooms.source(id, valid.data), format, options })
    return sendBytes(c, main, formatNamed(format).mime)
  })

  // For `pull`: the document, if the map is valid now and has changed.
  app.post('/pull', async (c) => {
    const { id, role } = await enter(c, 'view')
    const { file, timeline } = await rooms.open(id)
    if (!file.large || !c.req.header('If-None-Match')) await file.refresh()
    if (!isValid(file.problems)) return sendProblems(c, file.problems)
    if (file.hash && isFresh(c, file.hash)) return c.body(null, 304)
    const valid = await store.valid(id)
    if (!valid) throw refuse('busy')
    isFresh(c, valid.hash)
    const base = role === 'view' ? '' : (await timeline.keep('base', '', valid.data)).id
    return sendBytes(c, valid.data, 'application/octet-stream', { 'Tileroom-Base': base })
  })

  app.get('/thumbnail', async (c) => {
    const { id, record } = await enter(c, 'view')
    if (isFresh(c, String(record.updatedAt))) return c.body(null, 304)
    return sendBytes(c, await jobs.run('thumbnail', await rooms.source(id)), 'image/png')
  })

  app.get('/pictures/:hash{[0-9a-f]{64}}', async (c) => {
    const { id } = await enter(c, 'view')
    const [bytes] = (await store.blobs('pictures', id, [c.req.param('hash')])).values()
    if (!bytes) throw refuse('not-found')
    return sendBytes(c, bytes, sniffPicture(bytes)?.mime ?? 'application/octet-stream', FOR_EVER)
  })

  app.get('/pictures', async (c) =>
    c.json({ hashes: await store.hashes('pictures', (await enter(c, 'view')).id) }),
  )

  app.post('/pictures', async (c) => {
    const { id } = await enter(c, 'edit')
    const bytes = await readBody(c, 'messageBytes')
    const { width = 0, height = 0 } = sniffPicture(bytes) ?? {}
    if (!width) throw refuse('bad-picture')
    enforce('pictureSide', Math.max(width, height))
    const hash = Buffer.from(
      await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>),
    ).toString('hex')
    await store.sql.run(putBlobs('pictures', id, new Map([[hash, bytes]])))
    rooms.live(id)?.file.changed()
    return c.json({ hash, width, height }, 201)
  })

  app.post('/slots', async (c) => c.json({ slot: await takeSlot(rooms, (await enter(c, 'edit')).id) }, 201))
  return app
}
