import { Hono, type Context } from 'hono'
import { cors } from 'hono/cors'
import * as z from 'zod/mini'
import { CLOSE, type Role } from '../../shared/connection/protocol.ts'
import { sniffPicture } from '../../shared/formats/picture-file.ts'
import { enforce } from '../../shared/level/limits.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { addPictures } from '../storage/pictures.ts'
import { admit, keyOf } from './access.ts'
import { FOR_EVER, readBody, readJson, sendBytes } from './bodies.ts'

export const entering = (rooms: Rooms) => (c: Context, least: Role) =>
  admit(rooms, c.req.param('id')!, keyOf(c), least)

/** A slot for a new tileset. */
export async function takeSlot(rooms: Rooms, id: string): Promise<number> {
  const { tilesets } = (await rooms.open(id)).document.sketch
  return rooms.services.store.takeSlot(id, (tilesets.at(-1)?.slot ?? 0) + 1)
}

/** Under `/api/rooms/:id`. */
export function roomRoutes(rooms: Rooms): Hono {
  const { store } = rooms.services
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
    await addPictures(store, id, new Map([[hash, bytes]]))
    rooms.live(id)?.file.changed()
    return c.json({ hash, width, height }, 201)
  })

  app.post('/slots', async (c) => c.json({ slot: await takeSlot(rooms, (await enter(c, 'edit')).id) }, 201))
  return app
}
