import * as z from 'zod/mini'
import { readJson } from '../../shared/json.ts'
import { WHILE_HELD } from './room-holds.ts'
import type { Statement } from './sql.ts'
import { storable, type RoomRecord, type Store } from './store.ts'

export const writtenFileSchema = z.object({
  name: z.string(),
  /** Of what the room last wrote there, and was about to, with spaces between. */
  hashes: z.string(),
})
export type WrittenFile = z.output<typeof writtenFileSchema>

/** A name in the levels folder that the store has given to a room. */
export interface Claim extends WrittenFile {
  /** The map name that it was chosen for. */
  title: string
  /** The file that the room moved here from, because someone had changed it. */
  leftAlone?: WrittenFile
}

/** Some disks take names that differ only in case for one file. */
export const foldName = (name: string): string => name.toLowerCase()

export const putClaim = (room: string, { name, title, hashes, leftAlone }: Claim): Statement => [
  'INSERT INTO files VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING name',
  foldName(name),
  name,
  room,
  storable(title),
  hashes,
  leftAlone ? JSON.stringify(leftAlone) : null,
]

/** False if another room has the name. */
export const addClaim = async (store: Store, room: string, claim: Claim): Promise<boolean> =>
  (await store.rows(...putClaim(room, claim))).length > 0

export async function claimsOf(store: Store, room: string): Promise<Claim[]> {
  const rows = await store.rows('SELECT * FROM files WHERE room = ?', room)
  return rows.map(
    ({ name, title, hashes, left_alone: leftAlone }) =>
      ({ name, title, hashes, leftAlone: writtenFileSchema.safeParse(readJson(leftAlone)).data }) as Claim,
  )
}

/** Rejects with `LostRoom` if another server has the room, and so its file. */
export const updateClaim = (store: Store, room: RoomRecord, { name, hashes }: Claim): Promise<void> =>
  store.holds.write(room, (...held) => [
    [
      `UPDATE files SET hashes = ? WHERE folded_name = ? AND room IN (SELECT id ${WHILE_HELD})`,
      hashes,
      foldName(name),
      ...held,
    ],
  ])

export async function removeClaim(store: Store, room: string, { name }: Claim): Promise<void> {
  await store.rows('DELETE FROM files WHERE folded_name = ? AND room = ?', foldName(name), room)
}

/** Each claimed name, and its room. */
export async function claimedNames(store: Store): Promise<Map<string, string>> {
  const rows = await store.rows('SELECT name, room FROM files')
  return new Map(rows.map(({ name, room }) => [name as string, room as string]))
}
