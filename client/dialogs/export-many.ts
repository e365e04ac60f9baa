import { html } from 'lit'
import { ArrowDown, ArrowUp } from 'lucide'
import { formats } from '../../shared/formats/formats.ts'
import { localized, t } from '../locales/language.ts'
import { callApi, jsonRequest } from '../rooms/api.ts'
import { strongestKey, type KnownRoom } from '../rooms/known-rooms.ts'
import { openDialog } from '../ui/dialog.ts'
import { selectField } from '../ui/fields.ts'
import { iconButton } from '../ui/view.ts'
import { downloadExport } from './download-export.ts'

export async function exportMany(chosen: KnownRoom[]): Promise<void> {
  const order = [...chosen]
  let format = 'level'
  const swap = (i: number) => () => order.splice(i, 2, order[i + 1]!, order[i]!)
  const body = () =>
    html`<p class="quiet">${t('Tank maps are named level_1, level_2 and so on, in this order.')}</p>
      <ol class="list">
        ${order.map(
          ({ name }, i) =>
            html`<li class="row">
              <span class="grow">${i + 1}. ${name}</span>
              ${iconButton(t('Move {name} up', { name }), ArrowUp, swap(i - 1), { disabled: i === 0 })}
              ${iconButton(t('Move {name} down', { name }), ArrowDown, swap(i), { disabled: i === order.length - 1 })}
            </li>`,
        )}
      </ol>
      ${selectField(
        t('Format'),
        format,
        formats.filter(({ writes }) => writes).map(({ id, name }) => [id, localized(name)] as const),
        (id) => (format = id),
      )}`
  if (!(await openDialog(t('Export as one zip'), body, { action: { name: t('Export'), run: () => true } })))
    return
  const rooms = order.map((room) => ({ id: room.id, key: strongestKey(room) }))
  await downloadExport((draft, signal) =>
    callApi('/export', undefined, { ...jsonRequest({ rooms, format, draft }), signal }),
  )
}
