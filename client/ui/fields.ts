import { html, nothing, type TemplateResult } from 'lit'
import { keyed } from 'lit/directives/keyed.js'
import { X } from 'lucide'
import { t } from '../locales/language.ts'
import { openDialog } from './dialog.ts'
import { noteTyping, unlessTyping } from './typing.ts'
import { iconButton, when } from './view.ts'

export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value

/** A `change` listener. If the change is refused, the control goes back to what it showed. */
const onChange =
  <Control extends HTMLElement>(shown: Partial<Control>, change: (control: Control) => void) =>
  ({ target }: Event) => {
    try {
      change(target as Control)
    } catch (error) {
      Object.assign(target!, shown)
      throw error
    }
  }

const onText = (value: string, change: (value: string) => void) =>
  onChange<HTMLInputElement>({ value }, (input) => change(input.value))

/** The control is made anew with its label, so what is being typed for one thing never goes to another. */
export const field = (label: string, control: TemplateResult) =>
  html`<label class="field"><span>${label}</span>${keyed(label, control)}</label>`

export const textField = (label: string, value: string, change: (value: string) => void, required = false) =>
  field(
    label,
    html`<input
      .value=${unlessTyping(value)}
      @input=${noteTyping}
      ?required=${required}
      maxlength="200"
      @change=${onText(value, change)}
    />`,
  )

export const textArea = (label: string, value: string, change: (value: string) => void) =>
  field(
    label,
    html`<textarea
      rows="1"
      .value=${unlessTyping(value)}
      @input=${noteTyping}
      @change=${onText(value, change)}
    ></textarea>`,
  )

interface Range {
  min?: number
  max?: number
  step?: number | 'any'
  /** Follow each keystroke, for a preview. */
  live?: boolean
}

/** An undefined value, as for several objects that differ, shows as blank. */
export function numberField(
  label: string,
  value: number | undefined,
  change: (value: number) => void,
  { min, max, step = 1, live }: Range = {},
) {
  const shown = value === undefined ? '' : String(Number(value.toFixed(6)))
  const commit = (check: 'checkValidity' | 'reportValidity') =>
    onChange<HTMLInputElement>({ value: shown }, (input) => {
      if (input.value !== '' && input[check]()) change(input.valueAsNumber)
    })
  return field(
    label,
    html`<input
      type="number"
      min=${min ?? nothing}
      max=${max ?? nothing}
      step=${step}
      .value=${unlessTyping(shown)}
      @change=${commit('reportValidity')}
      @input=${live ? commit('checkValidity') : noteTyping}
    />`,
  )
}

export const checkField = (label: string, value: boolean, change: (value: boolean) => void) =>
  field(
    label,
    html`<input
      type="checkbox"
      .checked=${value}
      @change=${(event: Event) => change((event.target as HTMLInputElement).checked)}
    />`,
  )

export type Choice<Value> = readonly [value: Value, name: string]

export const select = <const Value>(
  label: string,
  value: Value,
  choices: readonly Choice<Value>[],
  change: (value: Value) => void,
) =>
  html`<select
    aria-label=${label}
    @change=${onChange<HTMLSelectElement>(
      { selectedIndex: choices.findIndex(([choice]) => choice === value) },
      ({ selectedIndex }) => change(choices[selectedIndex]![0]),
    )}
  >
    ${choices.map(([choice, name]) => html`<option .selected=${choice === value}>${name}</option>`)}
  </select>`

export const selectField = <const Value>(
  label: string,
  value: Value,
  choices: readonly Choice<Value>[],
  change: (value: Value) => void,
) => field(label, select(label, value, choices, change))

/** The colour's alpha, which the browser's picker does not show, is kept. */
const colourInput = (label: string, value: string | undefined, change: (value: string) => void) =>
  html`<input
    type="color"
    aria-label=${label}
    class=${value ? '' : 'unset'}
    .value=${value?.slice(0, 7) || '#ffffff'}
    @change=${(event: Event) => change(valueOf(event) + (value?.slice(7).replace('00', '') ?? ''))}
  />`

/** The colour and the name of one entry in a list, side by side. */
export const colourAndName = (
  label: string,
  { colour, name }: { colour: string; name: string },
  change: (fields: { colour: string } | { name: string }) => void,
) =>
  html`${colourInput(t('Colour'), colour, (next) => change({ colour: next }))}
    <input
      class="grow"
      aria-label=${label}
      .value=${name}
      @input=${noteTyping}
      @change=${onText(name, (next) => change({ name: next }))}
    />`

export const colourField = (
  label: string,
  value: string | undefined,
  change: (value: string | undefined) => void,
) =>
  html`<div class="field">
    <span>${label}</span>
    <div class="row">
      ${colourInput(label, value, change)}${when(value, () => iconButton(t('Remove {name}', { name: label }), X, () => change(undefined)))}
    </div>
  </div>`

export function askText(title: string, label: string, value = ''): Promise<string | undefined> {
  return openDialog(title, () => textField(label, value, (text) => (value = text), true), {
    action: { name: t('OK'), run: () => value.trim() },
  })
}
