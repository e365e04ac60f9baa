import { Hono } from 'hono'
import { downloadKey } from '../../shared/connection/push.ts'
import { formatNamed } from '../../shared/formats/convert.ts'
import { stemOf } from '../../shared/formats/output.ts'
import { sha256 } from '../hash.ts'
import { refuse } from '../messages.ts'
import { handOut } from '../rooms/hand-out.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { isFresh, sendBytes, sendDownload } from './bodies.ts'
import { entering } from './room-routes.ts'
import { RoomLoader } from './room-loader.ts'
import { jobFor } from './traffic.ts'

/** Under `/api/rooms/:id`: the map as files and pictures. */
export function exportRoutes(rooms: Rooms): Hono {
  const { jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()

  app.get('/export', async (c) => {
    const { id } = await enter(c, 'view')
    const { format = 'level', draft, version, key: _key, ...options } = c.req.query()
    const room = await rooms.open(id)
    await room.numbering
    const loader = new RoomLoader(c, rooms, id)
    const state = version ? await loader.version(version) : room.state()
    const request = { source: await loader.source(state), format, options, draft: draft === '1' }
    const download = await jobs.run('exportLevel', request, jobFor(c, id))
    if (!download.problems && formatNamed(format).reads) {
      c.header('Tileroom-Base', await handOut(rooms, id, 'export', [state]))
      c.header(
        'Tileroom-File',
        encodeURIComponent(downloadKey(formatNamed(format).id, stemOf(download.name))),
      )
    }
    return sendDownload(c, download)
  })

  app.get('/level', async (c) => {
    const { id } = await enter(c, 'view')
    const { format = 'level', key: _key, ...options } = c.req.query()
    const { file } = await rooms.open(id)
    if (!file.large || !file.hash) await file.refresh()
    const tagOf = (hash: string) => sha256(JSON.stringify([hash, format, options])).slice(0, 32)
    if (file.hash && isFresh(c, tagOf(file.hash))) return c.body(null, 304)
    const loader = new RoomLoader(c, rooms, id)
    const valid = await loader.lastValid(file)
    if (!valid) return c.json({ error: refuse('never-valid').detail, problems: file.problems }, 404)
    isFresh(c, tagOf(valid.hash))
    if (format === 'level')
      return sendBytes(c, await jobs.run('levelJson', valid.data, jobFor(c, id)), 'application/json')
    const source = await loader.withPictures([valid.data])
    const main = await jobs.run('mainFile', { source, format, options }, jobFor(c, id))
    if (formatNamed(format).reads) await handOut(rooms, id, 'level', [valid.data])
    return sendBytes(c, main, formatNamed(format).mime)
  })

  app.get('/thumbnail', async (c) => {
    const { id, record } = await enter(c, 'view')
    if (isFresh(c, String(record.updatedAt))) return c.body(null, 304)
    return sendBytes(
      c,
      await jobs.run('thumbnail', await new RoomLoader(c, rooms, id).source(), jobFor(c, id)),
      'image/png',
    )
  })

  return app
}
