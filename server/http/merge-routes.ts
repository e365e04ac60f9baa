import { Hono } from 'hono'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { addPictures } from '../storage/pictures.ts'
import { pagesUnder, versionsOf } from '../storage/versions.ts'
import { readBody, readForm, isFresh, sendBytes, sendProblems } from './bodies.ts'
import { entering, takeSlot } from './room-routes.ts'
import { isValid } from '../../shared/level/problem.ts'

const MOST_BASES = 40
const BINARY = 'application/octet-stream'

/** Under `/api/rooms/:id`: files that leave a room, and come back to be merged. */
export function mergeRoutes(rooms: Rooms): Hono {
  const { store, jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()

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
      await addPictures(store, id, pictures)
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
