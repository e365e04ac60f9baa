import { html } from 'lit'
import type { Template } from '../../shared/kits/kit.ts'
import { limits } from '../../shared/level/limits.ts'
import { localized, t, language } from '../locales/language.ts'
import { createRoom, goToRoom, jsonRequest } from '../rooms/api.ts'
import { openDialog } from '../ui/dialog.ts'
import { numberField, textField } from '../ui/fields.ts'
import { when } from '../ui/view.ts'

export async function startMap({ id, name: title, size, preset }: Template): Promise<void> {
  let name = localized(title)
  const asked: { cols?: number; rows?: number } = {}
  const create = async () =>
    goToRoom(
      await createRoom(
        jsonRequest({
          template: id,
          name,
          language: language(),
          ...(Object.keys(asked).length && { ...size, ...asked }),
        }),
      ),
    )
  if (preset) return create()
  const side = { min: 1, max: limits.side }
  const body = () =>
    html`${textField(t('Map name'), name, (text) => (name = text), true)}
    ${when(size, () => [
      numberField(t('Columns'), asked.cols ?? size!.cols, (cols) => (asked.cols = cols), side),
      numberField(t('Rows'), asked.rows ?? size!.rows, (rows) => (asked.rows = rows), side),
    ])}`
  await openDialog(t('New map'), body, { action: { name: t('Create'), run: create } })
}
