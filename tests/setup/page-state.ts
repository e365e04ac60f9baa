import { person } from './browser.ts'
import { serve } from './server.ts'

export const BLANK = { template: 'topdown', name: 'Town', cols: 12, rows: 10 }

/** A new room with one person in it, holding the plain brush. */
export async function inNewRoom(request: object = BLANK) {
  const server = await serve()
  const room = await server.create(request)
  const ann = await person(room.link())
  await ann.saved()
  if (request === BLANK) await ann.pickTiles([5, 5])
  return { server, room, ann }
}

/** What `inNewRoom` puts in hand. */
export const TILE = 66

export const objectsOf = (one) =>
  one.editor(({ level }) => level.layers.flatMap((layer) => layer.objects ?? []))

/** The painted cells of a layer of a small map, as `x,y`, row by row. */
export const paintedIn = (one, layer = 'ground') =>
  one.editor(
    ({ level }, id) =>
      [...(level.cells.chunk(id, 0) ?? [])].flatMap((cell, i) => (cell ? [`${i & 31},${i >> 5}`] : [])),
    layer,
  )

export const messageOf = (one) => one.page.locator('.message')
