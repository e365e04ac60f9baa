import type { Store } from './store.ts'

/** Counts one up for this server, and gives the count of each server that uses the store. */
export async function beat(store: Store): Promise<Map<string, number>> {
  const [, rows = []] = await store.sql.run([
    [
      'INSERT INTO servers VALUES (?, 0) ON CONFLICT (id) DO UPDATE SET beats = servers.beats + 1',
      store.holds.holder,
    ],
    ['SELECT id, beats FROM servers'],
  ])
  return new Map(rows.map(({ id, beats }) => [id as string, beats as number]))
}

export async function forgetServer(store: Store, id: string): Promise<void> {
  await store.rows('DELETE FROM servers WHERE id = ?', id)
}

/** The first room after `after`, by id, whose server ended before its level file was known to be current. */
export async function nextAbandonedRoom(store: Store, after: string): Promise<string | undefined> {
  const living = store.shared ? 'AND holder NOT IN (SELECT id FROM servers)' : ''
  const [row] = await store.rows(
    `SELECT id FROM rooms WHERE holder IS NOT NULL AND holder <> ? ${living}
      AND deleted_at IS NULL AND id > ? ORDER BY id LIMIT 1`,
    store.holds.holder,
    after,
  )
  return row?.id as string | undefined
}
