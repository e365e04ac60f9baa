import { Hono } from 'hono'
import * as z from 'zod/mini'
import { CHECKPOINTS } from '../../shared/connection/protocol.ts'
import { check } from '../../shared/formats/text.ts'
import { idSchema } from '../../shared/level/id.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { nameVersion, versionsOf, type StoredVersion } from '../storage/versions.ts'
import { FOR_EVER, readBody, readJson, sendBytes } from './bodies.ts'
import { entering } from './room-routes.ts'
import { RoomLoader } from './room-loader.ts'
import { jobFor } from './traffic.ts'

const BINARY = 'application/octet-stream'
const named = z.object({ name: z.string().check(z.trim(), z.minLength(1), z.maxLength(100)) })
const sent = z.object({
  id: idSchema,
  name: z._default(z.string().check(z.trim(), z.maxLength(100)), ''),
  reason: z.enum([...CHECKPOINTS, 'named']),
  author: z._default(z.string().check(z.maxLength(40)), ''),
  age: z._default(z.coerce.number().check(z.gte(0)), 0),
})

const shown = ({ root: _root, createdAt, ...version }: StoredVersion) => ({
  ...version,
  createdAt: new Date(createdAt).toISOString(),
})

/** Under `/api/rooms/:id`. No route removes a version or changes the name of one that has one. */
export function historyRoutes(rooms: Rooms): Hono {
  const { store, jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()

  app.get('/versions', async (c) => {
    const { id } = await enter(c, 'view')
    await rooms.live(id)?.recorder.settled()
    return c.json((await versionsOf(store, id)).filter(({ reason }) => reason !== 'base').map(shown))
  })

  app.post('/versions', async (c) => {
    const { id } = await enter(c, 'edit')
    const { name } = await readJson(c, named)
    return c.json(shown(await (await rooms.open(id)).recorder.keep('named', name)), 201)
  })

  app.put('/versions/:version', async (c) => {
    const { id } = await enter(c, 'edit')
    const { author, ...about } = check(sent, { ...c.req.query(), id: c.req.param('version') }, 'request')
    const body = await readBody(c, 'messageBytes')
    const { recorder } = await rooms.open(id)
    return c.json(shown(await recorder.receive({ ...about, authors: author ? [author] : [] }, body)), 201)
  })

  app.patch('/versions/:version', async (c) => {
    const { id } = await enter(c, 'edit')
    const { name } = await readJson(c, named)
    if (!(await nameVersion(store, id, c.req.param('version'), name))) throw refuse('not-found')
    return c.body(null, 204)
  })

  app.get('/versions/:version', async (c) => {
    const { id } = await enter(c, 'view')
    return sendBytes(c, await new RoomLoader(c, rooms, id).version(c.req.param('version')), BINARY, FOR_EVER)
  })

  app.get('/versions/:version/thumbnail', async (c) => {
    const { id } = await enter(c, 'view')
    const loader = new RoomLoader(c, rooms, id)
    const source = await loader.source(await loader.version(c.req.param('version')))
    return sendBytes(c, await jobs.run('thumbnail', source, jobFor(c, id)), 'image/png', FOR_EVER)
  })

  return app
}
