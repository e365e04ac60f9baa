import { Hono, type Context } from 'hono'
import { isValid } from '../../shared/level/problem.ts'
import { MOST_POSSIBLE_BASES } from '../../shared/merging/bases.ts'
import { refuse } from '../messages.ts'
import { handOut } from '../rooms/hand-out.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { importedVersion, markAsWritten, stateNamed, statesOf } from '../storage/bases.ts'
import { addPictures } from '../storage/pictures.ts'
import { versionsOf } from '../storage/versions.ts'
import { readBody, readForm, isFresh, sendBytes, sendProblems } from './bodies.ts'
import { RoomLoader } from './room-loader.ts'
import { entering, takeSlot } from './room-routes.ts'
import { jobFor } from './traffic.ts'

const BINARY = 'application/octet-stream'

/** A token for the place where a file is kept. */
const placeOf = (c: Context) => /^\w{1,32}$/.exec(c.req.query('holder') ?? '')?.[0] ?? ''

/** Under `/api/rooms/:id`: files that leave a room, and come back to be merged. */
export function mergeRoutes(rooms: Rooms): Hono {
  const { store, jobs } = rooms.services
  const enter = entering(rooms)
  const app = new Hono()

  async function settledVersions(id: string) {
    await rooms.live(id)?.recorder.settled()
    return versionsOf(store, id)
  }

  // For `pull`: the level as a document, if the map is valid now and has changed.
  app.post('/pull', async (c) => {
    const { id } = await enter(c, 'view')
    const { file } = await rooms.open(id)
    if (!file.large || !c.req.header('If-None-Match')) await file.refresh()
    if (!isValid(file.problems)) return sendProblems(c, file.problems)
    if (file.hash && isFresh(c, file.hash)) return c.body(null, 304)
    const valid = await new RoomLoader(c, rooms, id).lastValid(file)
    if (!valid) throw refuse('busy')
    isFresh(c, valid.hash)
    const [document, base] = await Promise.all([
      jobs.run('freshDocument', valid.data, jobFor(c, id)),
      handOut(rooms, id, placeOf(c) ? `offer ${placeOf(c)}` : 'pull', [valid.data]),
    ])
    return sendBytes(c, document, BINARY, { 'Tileroom-Base': base })
  })

  // The pull has written its file.
  app.post('/pull/:base', async (c) => {
    await markAsWritten(store, (await enter(c, 'view')).id, c.req.param('base'), placeOf(c))
    return c.json({})
  })

  app.post('/compare', async (c) => {
    const { id } = await enter(c, 'edit')
    const form = await readForm(c)
    const versions = await settledVersions(id)
    const slots: number[] = []
    const loader = new RoomLoader(c, rooms, id)
    const input = {
      form,
      versions,
      slots,
      updates: await loader.updates(),
      pictures: await loader.blobs('pictures', await store.hashes('pictures', id)),
      pages: await loader.pagesUnder(versions.map(({ root }) => root)),
    }
    for (;;) {
      const { answer, key, pictures, needed = 0 } = await jobs.run('compare', input, jobFor(c, id))
      while (slots.length < needed) slots.push(await takeSlot(rooms, id, c.req.query('taker')))
      if (!answer) continue
      await addPictures(store, id, pictures)
      return sendBytes(c, answer, BINARY, { 'Tileroom-File': encodeURIComponent(key) })
    }
  })

  // For `pull`, which sends no file: the ids of the versions that one may have come from, or none if that is unknown.
  app.get('/bases', async (c) => {
    const versions = await settledVersions((await enter(c, 'view')).id)
    const states = statesOf(versions)
    const recorded = c.req.query('recorded')
    const possible =
      recorded === undefined
        ? states.filter((one) => one.wasRead || one.wasWritten)
        : [stateNamed(states, recorded) ?? []].flat()
    return c.json({
      possible: possible.length > MOST_POSSIBLE_BASES ? [] : possible.map(({ id }) => id),
      imported: importedVersion(versions)?.id,
    })
  })

  app.post('/bases', async (c) => {
    const { id: room } = await enter(c, 'edit')
    const state = await readBody(c, 'messageBytes')
    const { id, root } = await (await rooms.open(room)).recorder.keep('base', `push ${placeOf(c)}`, state)
    return c.json({ id, base: root }, 201)
  })
  return app
}
