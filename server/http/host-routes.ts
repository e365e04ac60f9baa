import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono, type Context, type MiddlewareHandler } from 'hono'
import { jsonHashes } from '../files/json-hashes.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { claimedNames } from '../storage/file-claims.ts'
import { keyOf, sameSecret } from './access.ts'

export const hostOnly =
  (hostKey: string): MiddlewareHandler =>
  (c, next) => {
    if (!sameSecret(keyOf(c), hostKey)) throw refuse('need-host')
    return next()
  }

/** Under `/api/host`, for whoever runs the server. */
export function hostRoutes(rooms: Rooms): Hono {
  const { store, jobs, levels } = rooms.services
  const app = new Hono().use(hostOnly(store.hostKey))

  async function files() {
    const owners = await claimedNames(store)
    const entries = await readdir(levels, { withFileTypes: true }).catch(() => [])
    return entries
      .filter((entry) => entry.isFile() && /^[^.].*\.json$/i.test(entry.name))
      .map(({ name }) => ({ name, room: owners.get(name) }))
  }

  /** Only a name that the folder lists is ever opened. */
  async function fileNamed(c: Context) {
    const file = (await files()).find(({ name }) => name === c.req.param('name'))
    if (!file) throw refuse('not-found')
    return { ...file, path: join(levels, file.name) }
  }

  app.get('/', async (c) => c.json({ rooms: await store.rooms(), files: await files() }))

  app.post('/rooms/:id/restore', async (c) => {
    const record = await store.room(c.req.param('id'))
    if (!record?.deletedAt) throw refuse('no-room')
    await store.setDeleted(record.id, null)
    if (!store.shared) await rooms.open(record.id)
    return c.json({ id: record.id, keys: record.keys })
  })

  app.post('/files/:name', async (c) => {
    const { name, path, room: id } = await fileNamed(c)
    if (id) return c.json({ id, keys: (await store.room(id))!.keys })
    const hashes = await jsonHashes(path).then(
      ({ content }) => content,
      () => '',
    )
    const room = await jobs.run('fromFile', { path, folder: levels })
    // The room goes on writing this file, unless that would drop something from it.
    const adopts = room.plain && room.notes.length + room.missing.length === 0
    const created = await rooms.create(room, adopts ? { name, title: room.name, hashes } : undefined)
    return c.json({ ...created, notes: room.notes }, 201)
  })

  app.delete('/files/:name', async (c) => {
    await rm((await fileNamed(c)).path)
    return c.body(null, 204)
  })
  return app
}
