import { openDocument } from '../../shared/document/stored.ts'
import { unpackUpdates } from '../../shared/history/held-version.ts'
import { restorePart, restoreWhole } from '../../shared/history/restore.ts'
import type { Scope } from '../../shared/history/scope.ts'
import { difference } from '../../shared/merging/difference.ts'
import { t } from '../locales/language.ts'
import type { RoomContext, ToolContext } from '../state/contexts.ts'
import { showNotes } from '../ui/dialog.ts'
import { withProgress } from '../ui/progress.ts'

export type HistoryContext = RoomContext & Pick<ToolContext, 'locks'>

async function updatesOf({ connection, versions }: HistoryContext, id: string): Promise<Uint8Array[]> {
  const held = versions.outbox.find(id)
  if (held) return unpackUpdates(held.body)
  const bytes = await withProgress(t('Reading the map…'), async (signal) =>
    (await connection.request(`/versions/${id}`, { signal })).arrayBuffer(),
  )
  return [new Uint8Array(bytes)]
}

/** Shows a version in place of the map, with the cells that differ marked. */
export async function showVersion(map: HistoryContext, id: string): Promise<void> {
  const { level } = openDocument(...(await updatesOf(map, id)))
  if (map.view.panel !== 'history') return
  const { area, cells, parts } = difference(map.document.level, level)
  map.view.set({
    version: { id, level, changed: area },
    message: t('Different from now: cells {cells}, layers and objects {parts}.', { cells, parts }),
  })
}

/** Runs an edit, and says whether it changed the map. */
function changes({ document }: HistoryContext, edit: () => void): boolean {
  let changed = false
  const stop = document.onChange(() => (changed = true))
  try {
    edit()
  } finally {
    stop()
  }
  return changed
}

/** Restores the version that is shown, or a part of it, and says what came of that. */
export async function restoreShown(map: HistoryContext, scope?: Scope): Promise<void> {
  const { document, view, versions, locks } = map
  const [now, version] = [document.level, view.version!.level]
  const { level, notes } = scope
    ? restorePart(now, version, scope, (id) => locks.holds(id))
    : restoreWhole(now, version)
  versions.keepBefore('restore')
  if (!changes(map, () => document.changeTo(level))) {
    map.view.say(
      notes.length ? t('Nothing was restored.') : t('There is nothing to restore: this is the same now.'),
    )
    return showNotes(t('Nothing was restored.'), notes)
  }
  const message = notes.length
    ? t('Restored in part. Undo takes it back.')
    : !scope && version.name !== now.name
      ? t('Restored. The map and its level file keep their name. Undo takes it back.')
      : t('Restored. Undo takes it back.')
  map.view.set({ version: undefined, message })
  await showNotes(t('Restored, except for this'), notes)
}
