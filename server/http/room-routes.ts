import { Hono, type Context } from 'hono'
import { cors } from 'hono/cors'
import * as z from 'zod/mini'
import { type Role } from '../../shared/connection/protocol.ts'
import { slotsEverUsed } from '../../shared/document/used-slots.ts'
import { sniffPicture } from '../../shared/level/picture-file.ts'
import { enforce } from '../../shared/level/limits.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { addPictures } from '../storage/pictures.ts'
import { giveSlot } from '../storage/slots.ts'
import { admit, keyOf } from './access.ts'
import { FOR_EVER, readBody, readJson, sendBytes } from './bodies.ts'
import { RoomLoader } from './room-loader.ts'

export const entering = (rooms: Rooms) => (c: Context, least: Role) =>
  admit(rooms, c.req.param('id')!, keyOf(c), least)

/** A slot for a new tileset. Requests that name no taker count as one taker's. */
export async function takeSlot(rooms: Rooms, id: string, taker = ''): Promise<number> {
  const { doc } = (await rooms.open(id)).document
  return giveSlot(rooms.services.store, id, slotsEverUsed(doc), taker)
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
    await enter(c, 'owner')
    const { role } = await readJson(c, z.object({ role: z.enum(['owner', 'edit', 'view']) }))
    // The body may have been held back until after this very key was replaced.
    const { id, record } = await enter(c, 'owner')
    return c.json({ keys: { ...record.keys, [role]: await rooms.replaceKey(id, role) } })
  })

  app.post('/save', async (c) => {
    const { id, role } = await enter(c, 'edit')
    const room = await rooms.open(id)
    await room.file.refresh(true)
    return c.json(room.status(role))
  })

  app.get('/pictures/:hash{[0-9a-f]{64}}', async (c) => {
    const { id } = await enter(c, 'view')
    const [bytes] = (await new RoomLoader(c, rooms, id).blobs('pictures', [c.req.param('hash')])).values()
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

  app.post('/slots', async (c) => {
    const { id } = await enter(c, 'edit')
    return c.json({ slot: await takeSlot(rooms, id, c.req.query('taker')) }, 201)
  })
  return app
}
