import { html } from 'lit'
import { t } from '../locales/language.ts'
import { COLOURS, type People } from '../state/people.ts'
import { openDialog } from '../ui/dialog.ts'
import { textField } from '../ui/fields.ts'

export function editIdentity(people: People): Promise<unknown> {
  let { name, colour } = people.me
  const swatch = (choice: string, i: number) =>
    html`<button
      type="button"
      class="avatar"
      .style=${`background:${choice}`}
      aria-label="${t('Colour')} ${i + 1}"
      aria-pressed=${choice === colour}
      @click=${() => (colour = choice)}
    ></button>`
  const body = () =>
    html`${textField(t('Your name'), name, (text) => (name = text), true)}
      <div class="row">${COLOURS.map(swatch)}</div>`
  return openDialog(t('How others see you'), body, {
    action: { name: t('OK'), run: () => people.rename({ name: name.trim().slice(0, 40), colour }) },
  })
}
