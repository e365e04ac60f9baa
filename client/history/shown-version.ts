import { openDocument } from '../../shared/document/stored.ts'
import { unpackUpdates } from '../../shared/history/held-version.ts'
import { restorePart, restoreWhole } from '../../shared/history/restore.ts'
import type { Scope } from '../../shared/history/scope.ts'
import { difference } from '../../shared/merging/difference.ts'
import { withProgress } from '../dialogs/progress.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { showNotes } from '../ui/dialog.ts'

async function updatesOf({ connection, versions }: Editor, id: string): Promise<Uint8Array[]> {
  const held = versions.outbox.find(id)
  if (held) return unpackUpdates(held.body)
  const bytes = await withProgress(t('Reading the map…'), async (signal) =>
    (await connection.request(`/versions/${id}`, { signal })).arrayBuffer(),
  )
  return [new Uint8Array(bytes)]
}

/** Shows a version in place of the map, with the cells that differ marked. */
export async function showVersion(editor: Editor, id: string): Promise<void> {
  const { level } = openDocument(...(await updatesOf(editor, id)))
  if (editor.choices.panel !== 'history') return
  const { area, cells, parts } = difference(editor.document.level, level)
  editor.choose({
    version: { id, level, changed: area },
    message: t('Different from now: cells {cells}, layers and objects {parts}.', { cells, parts }),
  })
}

/** Runs an edit, and says whether it changed the map. */
function changes({ document }: Editor, edit: () => void): boolean {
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
export async function restoreShown(editor: Editor, scope?: Scope): Promise<void> {
  const { document, choices, versions, locks } = editor
  const [now, version] = [document.level, choices.version!.level]
  const { level, notes } = scope
    ? restorePart(now, version, scope, (id) => locks.holds(id))
    : restoreWhole(now, version)
  versions.keepBefore('restore')
  if (!changes(editor, () => document.changeTo(level))) {
    editor.say(
      notes.length ? t('Nothing was restored.') : t('There is nothing to restore: this is the same now.'),
    )
    return showNotes(t('Nothing was restored.'), notes)
  }
  const message = notes.length
    ? t('Restored in part. Undo takes it back.')
    : !scope && version.name !== now.name
      ? t('Restored. The map and its level file keep their name. Undo takes it back.')
      : t('Restored. Undo takes it back.')
  editor.choose({ version: undefined, message })
  await showNotes(t('Restored, except for this'), notes)
}
