import { Hono, type Context } from 'hono'
import * as z from 'zod/mini'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { putBlobs, storable } from '../storage/store.ts'
import { pagesUnder, versionsOf, type StoredVersion } from '../storage/versions.ts'
import { FOR_EVER, readBody, readForm, readJson, sendBytes } from './bodies.ts'
import { entering, takeSlot } from './room-routes.ts'

const MOST_BASES = 40
const BINARY = 'application/octet-stream'
const named = z.object({ name: z.string().check(z.trim(), z.minLength(1), z.maxLength(100)) })

const shown = ({ root: _root, createdAt, ...version }: StoredVersion) => ({
  ...version,
  createdAt: new Date(createdAt).toISOString(),
})

export async function versionDocument({ services: { store, jobs } }: Rooms, room: string, id: string) {
  const { root } = (await versionsOf(store, room)).find((version) => version.id === id) ?? {}
  if (!root) throw refuse('not-found')
  return jobs.run('versionDocument', { root, pages: await pagesUnder(store, room, [root]) })
}

/** Under `/api/rooms/:id`. No route removes a version or changes the name of one that has one. */
export function historyRoutes(rooms: Rooms): Hono {
  const { store, jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()
  const documentOf = (c: Context, id: string) => versionDocument(rooms, id, c.req.param('version')!)

  app.get('/versions', async (c) => {
    const { id } = await enter(c, 'view')
    await rooms.live(id)?.timeline.settled()
    return c.json((await versionsOf(store, id)).filter(({ reason }) => reason !== 'base').map(shown))
  })

  app.post('/versions', async (c) => {
    const { id } = await enter(c, 'edit')
    const { name } = await readJson(c, named)
    return c.json(shown(await (await rooms.open(id)).timeline.keep('named', name)), 201)
  })

  app.patch('/versions/:version', async (c) => {
    const { id } = await enter(c, 'edit')
    const { name } = await readJson(c, named)
    const update = "UPDATE versions SET name = ? WHERE room = ? AND id = ? AND name = '' RETURNING id"
    if ((await store.rows(update, storable(name), id, storable(c.req.param('version')))).length === 0)
      throw refuse('not-found')
    return c.body(null, 204)
  })

  app.get('/versions/:version', async (c) =>
    sendBytes(c, await documentOf(c, (await enter(c, 'view')).id), BINARY, FOR_EVER),
  )

  app.get('/versions/:version/thumbnail', async (c) => {
    const { id } = await enter(c, 'view')
    return sendBytes(
      c,
      await jobs.run('thumbnail', await rooms.source(id, await documentOf(c, id))),
      'image/png',
      FOR_EVER,
    )
  })

  app.post('/compare', async (c) => {
    const { id } = await enter(c, 'edit')
    await rooms.live(id)?.timeline.settled()
    const bases = (await versionsOf(store, id)).filter(
      ({ reason }) => reason === 'base' || reason === 'created',
    )
    // The file may since have been replaced by one that a teammate pulled, but not by an older one.
    const last = bases.findIndex((base) => base.id === c.req.query('last'))
    const candidates = last < 0 ? bases : bases.slice(0, last + 1)
    const roots = [
      ...new Set([...candidates.slice(0, MOST_BASES), ...candidates.slice(-1)].map(({ root }) => root)),
    ]
    const slots: number[] = []
    const input = {
      updates: await rooms.updates(id),
      pictures: await store.blobs('pictures', id, await store.hashes('pictures', id)),
      form: await readForm(c),
      roots,
      pages: await pagesUnder(store, id, roots),
      slots,
    }
    for (;;) {
      const { fork, pictures, needed = 0 } = await jobs.run('compare', input, { signal: c.req.raw.signal })
      while (slots.length < needed) slots.push(await takeSlot(rooms, id))
      if (!fork) continue
      await store.sql.run(putBlobs('pictures', id, pictures))
      return sendBytes(c, fork, BINARY)
    }
  })

  app.post('/bases', async (c) => {
    const { id } = await enter(c, 'edit')
    const state = await readBody(c, 'messageBytes')
    return c.json({ id: (await (await rooms.open(id)).timeline.keep('base', '', state)).id }, 201)
  })
  return app
}
