import { compareFile } from '../../shared/connection/push.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { showNotes } from '../ui/dialog.ts'
import { pickFiles } from '../ui/files.ts'
import { sendFiles } from './import.ts'

export async function updateFromFile(editor: Editor): Promise<void> {
  const merged = await sendFiles(await pickFiles(), async (form, signal) => {
    const comparison = await compareFile(editor.connection, form)
    signal.throwIfAborted()
    await comparison.apply()
    return comparison
  })
  if (!merged) return
  editor.choose({
    message: t('Changes merged: {count}.', { count: merged.changes }),
    highlighted: merged.conflicts.flatMap(({ cells }) => cells),
  })
  await showNotes(t("Conflicts, in which the room's side stayed"), merged.conflicts)
}
