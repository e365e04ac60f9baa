import { Hono, type Context } from 'hono'
import * as z from 'zod/mini'
import { formatNamed } from '../../shared/formats/convert.ts'
import { say as sayOfFile } from '../../shared/formats/messages.ts'
import type { NewRoom } from '../jobs/create.ts'
import { refuse } from '../messages.ts'
import { handOut } from '../rooms/hand-out.ts'
import type { Rooms } from '../rooms/rooms.ts'
import type { Settings } from '../settings.ts'
import { bytesOfRoom } from '../storage/add-room.ts'
import { markAsTemplate } from '../storage/bases.ts'
import { admit, enforceOwnPage, keyOf, sameSecret } from './access.ts'
import { Allowance } from './allowance.ts'
import { readForm, readJson, sendBytes, sendDownload } from './bodies.ts'
import { loadSources, RoomLoader } from './room-loader.ts'
import { jobFor } from './traffic.ts'

const side = z.optional(z.int().check(z.gte(1)))
const access = z.object({ id: z.string(), key: z.string() })

const creation = z.object({
  template: z.optional(z.string()),
  copyOf: z.optional(z.extend(access, { version: z.optional(z.string()) })),
  name: z.optional(z.string().check(z.maxLength(200))),
  cols: side,
  rows: side,
  language: z.optional(z.enum(['en', 'zh'])),
})

const many = z.object({
  rooms: z.array(access).check(z.minLength(1), z.maxLength(500)),
  format: z._default(z.string(), 'level'),
  draft: z._default(z.boolean(), false),
})

/** Under `/api`: what the home page does before it is in any room. */
export function homeRoutes(rooms: Rooms, { publicUrl, createToken, host }: Settings): Hono {
  const { store, jobs } = rooms.services
  const app = new Hono()
  const newRooms = new Allowance('roomsPerMinute', 60_000)
  const newBytes = new Allowance('newRoomBytes', 3_600_000)
  const isHost = (c: Context) => sameSecret(keyOf(c), store.hostKey)

  function enforceMayCreate(c: Context): void {
    if (isHost(c)) return
    if (!createToken) enforceOwnPage(c, publicUrl)
    else if (!sameSecret(keyOf(c), createToken)) throw refuse('need-token')
    newRooms.spend(c.var.traffic.client, 1)
  }

  function create(c: Context, room: NewRoom) {
    if (!isHost(c)) newBytes.spend(c.var.traffic.client, bytesOfRoom(room))
    return rooms.create(room)
  }

  async function createFromJson(c: Context) {
    const { template = '', copyOf, ...request } = await readJson(c, creation)
    if (!copyOf) {
      const start = await jobs.run('fromTemplate', { template, ...request }, jobFor(c))
      const room = await create(c, start)
      await markAsTemplate(store, room.id, start.root)
      return room
    }
    const { id } = await admit(rooms, copyOf.id, copyOf.key, 'view')
    return c.var.traffic.inTurn(`copy ${id}`, async () => {
      const loader = new RoomLoader(c, rooms, id)
      const source = await loader.source(copyOf.version ? await loader.version(copyOf.version) : undefined)
      return create(c, await jobs.run('fromDocument', { ...source, name: request.name }, jobFor(c, id)))
    })
  }

  app.get('/server', (c) =>
    c.json({ loopbackOnly: !publicUrl && /^(127\.|localhost$|::1$)/.test(host), publicUrl }),
  )

  app.post('/rooms', async (c) => {
    enforceMayCreate(c)
    if (!c.req.header('Content-Type')?.startsWith('multipart/')) return c.json(await createFromJson(c), 201)
    const room = await jobs.run('fromUpload', await readForm(c), jobFor(c))
    const { missing, notes } = room
    if (missing.length && !room.accepted)
      return c.json({ error: sayOfFile('missing-files', { names: missing.join(', ') }), missing }, 422)
    return c.json({ ...(await create(c, room)), notes, missing }, 201)
  })

  app.post('/export', async (c) => {
    const { rooms: wanted, format, draft } = await readJson(c, many)
    const ids: string[] = []
    for (const { id, key } of wanted) ids.push((await admit(rooms, id, key, 'view')).id)
    return c.var.traffic.inTurn('export', async () => {
      const request = { sources: await loadSources(c, rooms, ids), format, draft, options: {} }
      const download = await jobs.run('exportMany', request, jobFor(c))
      if (!download.problems && formatNamed(format).reads)
        for (const id of new Set(ids))
          await handOut(rooms, id, 'export', request.sources[ids.indexOf(id)]!.updates)
      return sendDownload(c, download)
    })
  })

  const thumbnails = new Map<string, Uint8Array>()
  app.get('/templates/:template/thumbnail', async (c) => {
    const template = c.req.param('template')
    await c.var.traffic.inTurn('template', async () => {
      if (!thumbnails.has(template))
        thumbnails.set(template, await jobs.run('templateThumbnail', template, jobFor(c)))
    })
    return sendBytes(c, thumbnails.get(template)!, 'image/png', { 'Cache-Control': 'max-age=3600' })
  })
  return app
}
