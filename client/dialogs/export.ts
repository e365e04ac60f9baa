import { html } from 'lit'
import { formats } from '../../shared/formats/formats.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { isValid } from '../../shared/level/problem.ts'
import { scriptsOf } from '../../shared/scripting/script.ts'
import { localized, t } from '../locales/language.ts'
import { rememberExport } from '../rooms/known-files.ts'
import type { ScriptContext } from '../scripting/run-script.ts'
import { openDialog } from '../ui/dialog.ts'
import { numberField } from '../ui/fields.ts'
import { when } from '../ui/view.ts'
import { confirmDraft, downloadExport } from './download-export.ts'
import { exportOwnCopy } from './own-copy.ts'

export async function exportMap(map: ScriptContext): Promise<void> {
  const { connection, level } = map
  const version = map.view.version?.id
  const online = connection.state === 'online' && !(version && map.versions.outbox.find(version))
  const offered = formats.filter(
    (format) => format.writes && (format.suits?.(level) ?? true) && (online || format.id === 'level'),
  )
  const scripts = scriptsOf(connection.doc)
  // A script is given the map as it is now.
  const exporters = () => (version ? [] : scripts.all.filter(({ kind }) => kind === 'exporter'))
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
        ${offered.map(({ id, name, extensions }) => choice(id, localized(name), `.${extensions[0]}`))}
        ${exporters().map(({ id, name }) => choice(id, name, t('Script')))}
      </div>
      ${when(chosen === 'png', () => numberField(t('Scale'), scale, (value) => (scale = value), { min: 0.001, step: 'any' }))}
      ${when(!online, () => html`<p class="quiet">${t("Without the server, this browser's copy can be exported as level JSON.")}</p>`)}`
  const action = { name: t('Export'), run: () => true }
  const title = version ? t('Export this old version') : t('Export')
  if (!(await openDialog(title, body, { action, follow: (update) => scripts.onChange(update) }))) return
  const scripted = exporters().some(({ id }) => id === chosen)
  if (scripted || !online) {
    const problems = version ? checkLevel(level) : map.problems
    if (!isValid(problems) && !(await confirmDraft(problems))) return
    return scripted
      ? (await import('../scripting/run-script.ts')).runWithForm(map, chosen)
      : exportOwnCopy(map)
  }
  localStorage.setItem('tileroom.format', chosen)
  await downloadExport(async (draft, signal) => {
    if (!version && !connection.status?.failing) await connection.saved()
    const query = new URLSearchParams({
      format: chosen,
      ...(version && { version }),
      ...(draft && { draft: '1' }),
      ...(chosen === 'png' && { scale: String(scale) }),
    })
    return rememberExport(connection, await connection.request(`/export?${query}`, { signal }))
  })
}
