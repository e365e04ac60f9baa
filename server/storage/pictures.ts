import pLimit from 'p-limit'
import { enforce, limits } from '../../shared/level/limits.ts'
import type { Statement } from './sql.ts'
import { bytesOfAll, putBlobs, type Blobs, type Store } from './store.ts'

/** A smaller picture counts as this, so that the quota bounds their number too. */
const LEAST_BYTES = 16 * 1024
const COUNTED = `CASE WHEN length(data) < ${LEAST_BYTES} THEN ${LEAST_BYTES} ELSE length(data) END`

const unmark = (room: string, hash: string): Statement => [
  'DELETE FROM unused_pictures WHERE room = ? AND hash = ?',
  room,
  hash,
]

/** So that uploads that arrive together cannot each find the same space. */
const inTurn = pLimit(1)

/** All of them or, past the room's quota, none. One that the room has costs nothing, and counts as just used. */
export const addPictures = (store: Store, room: string, pictures: Blobs): Promise<void> =>
  inTurn(async () => {
    if (pictures.size === 0) return
    const rows = await store.rows(`SELECT hash, ${COUNTED} AS bytes FROM pictures WHERE room = ?`, room)
    const sizes = new Map(rows.map(({ hash, bytes }) => [hash, Number(bytes)]))
    const added = [...pictures].filter(([hash]) => !sizes.has(hash))
    const wanted = [...sizes.values(), ...added.map(([, { length }]) => Math.max(length, LEAST_BYTES))]
    if (added.length) {
      enforce(
        'roomPictureBytes',
        wanted.reduce((sum, bytes) => sum + bytes),
      )
      await store.enforceSpace(bytesOfAll(added.map(([, data]) => data)))
    }
    await store.sql.run([
      ...[...pictures.keys()].map((hash) => unmark(room, hash)),
      ...putBlobs('pictures', room, pictures),
    ])
  })

/** The rooms whose pictures take over half of their quota, or have been found unused before. */
export async function roomsShortOfSpace(store: Store): Promise<string[]> {
  const rows = await store.rows(
    `SELECT room FROM pictures GROUP BY room HAVING sum(${COUNTED}) > ${limits.roomPictureBytes / 2}
      UNION SELECT room FROM unused_pictures`,
  )
  return rows.map(({ room }) => room as string)
}

/** Notes which of a room's pictures are unused at a time. One that is used again starts afresh. */
export async function markUnusedPictures(
  store: Store,
  room: string,
  unused: Set<string>,
  at: number,
): Promise<void> {
  const rows = await store.rows('SELECT hash FROM unused_pictures WHERE room = ?', room)
  const usedAgain = rows.map(({ hash }) => hash as string).filter((hash) => !unused.has(hash))
  await store.sql.run([
    ...usedAgain.map((hash) => unmark(room, hash)),
    ...Array.from(unused, (hash): Statement => [
      'INSERT INTO unused_pictures VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
      room,
      hash,
      at,
    ]),
  ])
}

export async function removePicturesUnusedSince(store: Store, room: string, time: number): Promise<void> {
  const marked = 'FROM unused_pictures WHERE room = ? AND since <= ?'
  await store.sql.run([
    [`DELETE FROM pictures WHERE room = ? AND hash IN (SELECT hash ${marked})`, room, room, time],
    [`DELETE ${marked}`, room, time],
  ])
}
