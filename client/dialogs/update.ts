import type { Connection } from '../../shared/connection/connection.ts'
import { applyComparison, compareFile, keepAsBase, type ComparedFile } from '../../shared/connection/push.ts'
import { mergeCompared } from '../../shared/merging/bases.ts'
import { t } from '../locales/language.ts'
import { knownFiles, rememberFile, rememberUndone } from '../rooms/known-files.ts'
import type { PictureContext, RoomContext } from '../state/contexts.ts'
import { showNotes } from '../ui/dialog.ts'
import { pickFiles } from '../ui/files.ts'
import { sendFiles } from './import.ts'
import { previewUpdate } from './update-preview.ts'

/** The file is the base of its own next update, for as long as this one is not undone. */
async function rememberUpdate(
  connection: Connection,
  comparison: ComparedFile,
  madeStep: boolean,
): Promise<void> {
  const { key } = comparison
  const earlier = knownFiles(connection).downloads?.[key]
  const keeping = keepAsBase(connection, comparison, 'page')
  async function follow(inEffect: boolean) {
    const { id, base } = await keeping
    rememberFile(connection, key, inEffect ? base : earlier)
    rememberUndone(connection, id, !inEffect)
  }
  if (madeStep) connection.document.history.watchLast((inEffect) => void follow(inEffect).catch(() => {}))
  await follow(true)
}

export async function updateFromFile(map: RoomContext & PictureContext): Promise<void> {
  const { connection } = map
  const sent = await sendFiles(await pickFiles(), async (form, signal) => ({
    form,
    first: await compareFile(connection, form, knownFiles(connection), signal),
  }))
  if (!sent) return
  const isCertain = mergeCompared(map.document.level, sent.first).doubts.length === 0
  const comparison = isCertain
    ? sent.first
    : await previewUpdate(map, sent.first, (chosen) => compareFile(connection, sent.form, { chosen }))
  if (!comparison) return
  const { changes, conflicts, doubts } = applyComparison(connection, comparison)
  await rememberUpdate(connection, comparison, changes > 0)
  map.view.set({
    message: t('Changes merged: {count}.', { count: changes }),
    highlighted: [...conflicts, ...doubts].flatMap(({ cells }) => cells),
  })
  if (isCertain) await showNotes(t("Conflicts, in which the room's side stayed"), conflicts)
}
