import { html } from 'lit'
import { formats } from '../../shared/formats/formats.ts'
import { isValid } from '../../shared/level/problem.ts'
import { scriptsOf } from '../../shared/scripting/script.ts'
import type { Editor } from '../editor/editor.ts'
import { local, t } from '../locales/language.ts'
import { openDialog } from '../ui/dialog.ts'
import { numberField } from '../ui/fields.ts'
import { when } from '../ui/view.ts'
import { confirmDraft, downloadExport } from './downloading.ts'
import { exportOwnCopy } from './own-copy.ts'

export async function exportMap(editor: Editor): Promise<void> {
  const { connection, level } = editor
  const online = connection.state === 'online'
  const offered = formats.filter(
    (format) => format.writes && (format.suits?.(level) ?? true) && (online || format.id === 'level'),
  )
  const scripts = scriptsOf(connection.doc)
  const exporters = () => scripts.all.filter(({ kind }) => kind === 'exporter')
  let chosen = offered.find(({ id }) => id === localStorage.getItem('tileroom.format'))?.id ?? 'level'
  let scale = 1
  const choice = (id: string, name: string, hint: string) =>
    html`<label class="row choice"
      ><input type="radio" name="format" .checked=${chosen === id} @change=${() => (chosen = id)} /><span
        class="grow"
        >${name}</span
      ><small>${hint}</small></label
    >`
  const body = () =>
    html`<div>
        ${offered.map(({ id, name, extensions }) => choice(id, local(name), `.${extensions[0]}`))}
        ${exporters().map(({ id, name }) => choice(id, name, t('Script')))}
      </div>
      ${when(chosen === 'png', () => numberField(t('Scale'), scale, (value) => (scale = value), { min: 0.001, step: 'any' }))}
      ${when(!online, () => html`<p class="quiet">${t("Without the server, this browser's copy can be exported as level JSON.")}</p>`)}`
  const action = { name: t('Export'), run: () => true }
  if (!(await openDialog(t('Export'), body, { action, follow: (update) => scripts.onChange(update) }))) return
  const scripted = exporters().some(({ id }) => id === chosen)
  if (scripted || !online) {
    if (!isValid(editor.problems) && !(await confirmDraft(editor.problems))) return
    return scripted
      ? (await import('../scripting/running.ts')).runWithForm(editor, chosen)
      : exportOwnCopy(editor)
  }
  localStorage.setItem('tileroom.format', chosen)
  await downloadExport(async (draft, signal) => {
    if (!connection.status?.failing) await connection.saved()
    return connection.request(
      `/export?format=${chosen}${draft ? '&draft=1' : ''}${chosen === 'png' ? `&scale=${scale}` : ''}`,
      { signal },
    )
  })
}
