import { tilesetAt } from '../../shared/level/level.ts'
import { enforce } from '../../shared/level/limits.ts'
import type { Tileset } from '../../shared/level/tileset.ts'
import { t } from '../locales/language.ts'
import type { RoomContext } from '../state/contexts.ts'
import { withProgress } from '../ui/progress.ts'

/** One more than the highest tile id. */
export function nextTileId({ sheet, tiles }: Tileset): number {
  const grid = sheet?.grids.at(-1)
  return grid ? grid.columns * grid.rows : tiles.reduce((most, { id }) => Math.max(most, id + 1), 0)
}

/**
 * Makes a change that may give a tileset more tiles. New tiles take the next ids, which a teammate may have just
 * taken, so such a change first waits for the server and is then made to the tileset as it is.
 */
export async function changeTiles(
  { document, connection }: Pick<RoomContext, 'document' | 'connection'>,
  seen: Tileset,
  change: (tileset: Tileset) => Partial<Tileset>,
): Promise<void> {
  const current = () => tilesetAt(document.level, seen.slot) ?? seen
  const idsNeeded = nextTileId({ ...current(), ...change(current()) })
  enforce('tiles', idsNeeded)
  if (idsNeeded > nextTileId(current()))
    await withProgress(t('New tiles need the server. Waiting for it…'), (signal) => {
      const cancelled = new Promise((_, reject) =>
        signal.addEventListener('abort', () => reject(signal.reason as Error)),
      )
      return Promise.race([connection.saved(), cancelled])
    })
  document.edit(current(), change(current()))
}
