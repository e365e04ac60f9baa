import type { Version } from '../../shared/connection/protocol.ts'
import { randomId } from '../../shared/level/id.ts'
import { enforce } from '../../shared/level/limits.ts'
import { listedIn } from './pages.ts'
import type { Statement } from './sql.ts'
import { bytesOfAll, putBlobs, storable, type Blobs, type Store } from './store.ts'

/**
 * A `base` is the map as some file had it, and its name says who holds that file. It is kept for merging, and is
 * not part of the history that people see.
 */
export interface StoredVersion extends Omit<Version, 'reason' | 'createdAt'> {
  reason: Version['reason'] | 'base'
  root: string
  createdAt: number
}

export const newVersion = (
  root: string,
  reason: StoredVersion['reason'],
  name = '',
  authors: string[] = [],
): StoredVersion => ({
  id: randomId(),
  root,
  reason,
  name,
  authors,
  createdAt: Date.now(),
})

export const putVersion = (room: string, version: StoredVersion, pages: Blobs): Statement[] => [
  ...putBlobs('pages', room, pages),
  [
    'INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)',
    room,
    version.id,
    version.root,
    storable(version.name),
    version.reason,
    JSON.stringify(version.authors),
    version.createdAt,
  ],
]

/** What a version counts as beside its pages, so that the quota bounds their number too. */
export const BYTES_A_VERSION = 200 * 1024

/**
 * Refused past the room's quota. One that is `automatic` has a higher quota, and may use the disk's reserve, so that
 * nobody can turn off the versions before a loss by sending others.
 */
export async function addVersion(
  store: Store,
  room: string,
  version: StoredVersion,
  pages: Blobs,
  automatic = false,
): Promise<void> {
  const added = bytesOfAll(pages.values())
  const [row] = await store.rows('SELECT count(*) AS count FROM versions WHERE room = ?', room)
  const bytes = (await store.bytesIn('pages', room)) + added + (Number(row?.count) + 1) * BYTES_A_VERSION
  enforce(automatic ? 'roomAutomaticVersionBytes' : 'roomVersionBytes', bytes)
  if (!automatic) await store.enforceSpace(added)
  await store.sql.run(putVersion(room, version, pages))
}

/** False if there is no such version, or it has a name already. */
export async function nameVersion(store: Store, room: string, id: string, name: string): Promise<boolean> {
  const update = "UPDATE versions SET name = ? WHERE room = ? AND id = ? AND name = '' RETURNING id"
  return (await store.rows(update, storable(name), room, storable(id))).length > 0
}

export async function setVersionReason(
  store: Store,
  room: string,
  id: string,
  reason: StoredVersion['reason'],
): Promise<void> {
  await store.rows('UPDATE versions SET reason = ? WHERE room = ? AND id = ?', reason, room, id)
}

/** Newest first. */
export async function versionsOf(store: Store, room: string): Promise<StoredVersion[]> {
  const rows = await store.rows('SELECT * FROM versions WHERE room = ? ORDER BY created_at DESC', room)
  return rows.map(
    ({ id, root, name, reason, authors, created_at: createdAt }) =>
      ({
        id,
        root,
        name,
        reason,
        createdAt,
        authors: JSON.parse(authors as string) as unknown,
      }) as StoredVersion,
  )
}

/** The hashes of all the pages of some versions. It reads only their roots and indexes. */
export async function hashesUnder(store: Store, room: string, roots: string[]): Promise<Set<string>> {
  const listedBy = async (hashes: string[]) =>
    [...(await store.blobs('pages', room, hashes)).values()].flatMap(listedIn)
  const indexes = await listedBy(roots)
  return new Set([...roots, ...indexes, ...(await listedBy(indexes))])
}

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]
const RECENT_BASES = 30
const MOST_HOLDERS = 200

/** The newest few different ones of each holder, and of all. A holder who pulls often pushes out nobody else's. */
function recentBases(bases: StoredVersion[]): Set<StoredVersion> {
  const newest = (some: StoredVersion[]) =>
    [...new Map(some.toReversed().map((base) => [base.root, base])).values()]
      .sort((a, b) => b.createdAt - a.createdAt)
      .slice(0, RECENT_BASES)
  const holders = [...new Set(bases.map(({ name }) => name))].slice(0, MOST_HOLDERS)
  return new Set([
    ...newest(bases),
    ...holders.flatMap((holder) => newest(bases.filter(({ name }) => name === holder))),
  ])
}

/**
 * All are kept for a day, then one an hour for a week, one a day for three months, and one a week. The first of
 * each span stays, so nobody can push an old version out by making new ones. Bases thin out sooner.
 */
function outdated(versions: StoredVersion[], now: number): StoredVersion[] {
  const spans = new Set<string>()
  const recent = recentBases(versions.filter(({ reason }) => reason === 'base'))
  return versions.toReversed().filter((version) => {
    const { name, reason, createdAt } = version
    const age = now - createdAt
    if (reason === 'base' ? recent.has(version) : name || reason === 'created' || age < DAY) return false
    const length = age < DAY ? 10 * MINUTE : age < 7 * DAY ? HOUR : age < 90 * DAY ? DAY : 7 * DAY
    const span = `${reason === 'base'} ${length} ${Math.floor(createdAt / length)}`
    return spans.has(span) || !spans.add(span)
  })
}

/** Drops outdated versions, and the pages that only they used. */
export async function dropOutdatedVersions(store: Store, room: string, now = Date.now()): Promise<void> {
  const versions = await versionsOf(store, room)
  const dropped = outdated(versions, now)
  if (dropped.length === 0) return
  const hashesOf = (some: StoredVersion[]) =>
    hashesUnder(
      store,
      room,
      some.map(({ root }) => root),
    )
  const droppedIds = new Set(dropped.map(({ id }) => id))
  const used = await hashesOf(versions.filter(({ id }) => !droppedIds.has(id)))
  const unused = [...(await hashesOf(dropped))].filter((hash) => !used.has(hash))
  await store.sql.run([
    ...dropped.map(({ id }): Statement => ['DELETE FROM versions WHERE room = ? AND id = ?', room, id]),
    ...unused.map((hash): Statement => ['DELETE FROM pages WHERE room = ? AND hash = ?', room, hash]),
  ])
}
