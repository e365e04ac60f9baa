import { html } from 'lit'
import { RequestError } from '../../shared/connection/request.ts'
import { errorsOf, type Problem } from '../../shared/level/problem.ts'
import type { Message } from '../../shared/messages/message.ts'
import { t } from '../locales/language.ts'
import { messageList, openDialog, showNotes } from '../ui/dialog.ts'
import { download } from '../ui/files.ts'
import { withProgress } from '../ui/progress.ts'

export const confirmDraft = (problems: readonly Problem[]): Promise<boolean | undefined> =>
  openDialog(t('The map is invalid'), () => html`${messageList(errorsOf(problems))}`, {
    action: { name: t('Export draft'), run: () => true },
  })

/** Saves what an export route sends. An invalid map goes only after the person agrees. */
export async function downloadExport(
  send: (draft: boolean, signal: AbortSignal) => Promise<Response>,
  draft = false,
): Promise<void> {
  try {
    const { headers, blob } = await withProgress(t('Exporting…'), async (signal) => {
      const response = await send(draft, signal)
      return { headers: response.headers, blob: await response.blob() }
    })
    const disposition = headers.get('Content-Disposition') ?? ''
    const encoded = /filename\*=UTF-8''(\S+)/.exec(disposition)?.[1]
    download(
      encoded ? decodeURIComponent(encoded) : (/filename="?([^"]+)/.exec(disposition)?.[1] ?? 'map'),
      blob,
    )
    await showNotes(
      t('Exported, with these notes'),
      JSON.parse(decodeURIComponent(headers.get('Tileroom-Notes') ?? '[]')) as Message[],
    )
  } catch (error) {
    if (!(error instanceof RequestError) || error.status !== 422) throw error
    if (await confirmDraft((error.body as { problems: Problem[] }).problems)) await downloadExport(send, true)
  }
}
