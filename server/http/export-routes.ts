import { Hono } from 'hono'
import { formatNamed } from '../../shared/formats/convert.ts'
import { sha256 } from '../hash.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { isFresh, sendBytes, sendDownload } from './bodies.ts'
import { entering } from './room-routes.ts'

/** Under `/api/rooms/:id`: the map as files and pictures. */
export function exportRoutes(rooms: Rooms): Hono {
  const { store, jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()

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

  app.get('/thumbnail', async (c) => {
    const { id, record } = await enter(c, 'view')
    if (isFresh(c, String(record.updatedAt))) return c.body(null, 304)
    return sendBytes(c, await jobs.run('thumbnail', await rooms.source(id)), 'image/png')
  })

  return app
}
