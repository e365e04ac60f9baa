import { html } from 'lit'
import { FilePlus, FolderPlus } from 'lucide'
import { RequestError } from '../../shared/connection/request.ts'
import { enforce } from '../../shared/level/limits.ts'
import type { Message } from '../../shared/messages/message.ts'
import { t, messageText, language } from '../locales/language.ts'
import { goToRoom, postRoom, withToken } from '../rooms/api.ts'
import { openDialog, showNotes } from '../ui/dialog.ts'
import { selectField, textField } from '../ui/fields.ts'
import { pickFiles, type Picked } from '../ui/files.ts'
import { withProgress } from '../ui/progress.ts'
import { button } from '../ui/view.ts'

function answer(question: Message): Promise<string | undefined> {
  const { option, choices } = question.ask!
  let value = choices?.[0] ?? ''
  const keep = (given: string) => (value = given)
  const body = () =>
    choices
      ? selectField(
          option === 'layer' ? t('Layer in the file') : t('Map'),
          value,
          choices.map((choice) => [choice, choice] as const),
          keep,
        )
      : html`<p>${messageText(question)}</p>
          ${textField(option, value, keep, true)}`
  return openDialog(option === 'map' ? t('Which map?') : t('One more thing'), body, {
    action: { name: t('Continue'), run: () => value },
  })
}

const askForMissing = (missing: string[]) =>
  openDialog<Picked[] | 'placeholders'>(t('Some files are missing'), ({ close }) => {
    const add = (folder: boolean) => async () => {
      const picked = await pickFiles({ folder })
      if (picked.length) close(picked)
    }
    return html`<p>${t('The map uses these tilesets and pictures:')}</p>
      <ul class="notes">
        ${missing.slice(0, 50).map((path) => html`<li>${path}</li>`)}
      </ul>
      <div class="actions">
        ${button(t('Go on with placeholders'), () => close('placeholders'))}
        ${button(t('Add a folder'), add(true), { icon: FolderPlus })}
        ${button(t('Add files'), add(false), { icon: FilePlus, look: 'primary' })}
      </div>`
  })

/** Sends files to be read, and asks the person whatever the reader needs to know. Undefined if they give up. */
export async function sendFiles<Result>(
  picked: Picked[],
  send: (form: FormData, signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const options: Record<string, string> = { ask: '1', language: language() }
  for (const files = [...picked]; files.length;) {
    enforce(
      'importBytes',
      files.reduce((sum, { file }) => sum + file.size, 0),
    )
    const form = new FormData()
    for (const [name, value] of Object.entries(options)) form.set(name, value)
    for (const { path, file } of files) form.append('files', file, path)
    try {
      return await withProgress(t('Reading the map…'), (signal) => send(form, signal))
    } catch (error) {
      if (!(error instanceof RequestError)) throw error
      const { missing } = error.body as { missing?: string[] }
      const { ask } = error.detail
      if (!missing && !ask) throw error
      const reply = missing ? await askForMissing(missing) : await answer(error.detail)
      if (reply === undefined) break
      if (typeof reply !== 'string') files.push(...reply)
      else options[ask?.option ?? reply] = ask ? reply : '1'
    }
  }
  return undefined
}

export async function importFiles(picked: Picked[]): Promise<void> {
  const created = await withToken(() =>
    sendFiles(picked, (body, signal) => postRoom({ method: 'POST', body, signal })),
  )
  if (!created) return
  await showNotes(t('Imported, with these notes'), created.notes ?? [])
  goToRoom(created)
}
