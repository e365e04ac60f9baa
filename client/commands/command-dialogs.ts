import { html } from 'lit'
import { ifDefined } from 'lit/directives/if-defined.js'
import { t, type Phrase } from '../locales/language.ts'
import type { OpenMap } from '../state/open-map.ts'
import { openDialog } from '../ui/dialog.ts'
import { valueOf } from '../ui/fields.ts'
import { when } from '../ui/view.ts'
import { shortcutOf, type Command } from './command.ts'

type Groups = { name: Phrase; list: Command[] }[]

const GESTURES: [Phrase, Phrase][] = [
  ['Capture from the map', 'Right-click or right-drag'],
  ['Line', 'Shift-click'],
  ['Pan', 'Space, the middle button or two fingers'],
  ['Zoom', 'Ctrl+wheel or a pinch'],
  ['Paint with the keyboard', 'Arrows and Enter; Shift+Enter drags'],
  ['Add to or take from a selection', 'Shift or Ctrl'],
  ['Add or remove a vertex', 'Double-click'],
  ['Cancel a gesture', 'Esc'],
]

export const commandRow = (map: OpenMap, command: Command, choose: () => void) =>
  html`<button
    type="button"
    class="plain command"
    aria-pressed=${ifDefined(command.checked?.(map))}
    ?disabled=${command.enabled?.(map) === false}
    @click=${choose}
  >
    <span class="grow">${t(command.name)}</span
    >${when(command.keys, () => html`<kbd>${shortcutOf(command)}</kbd>`)}
  </button>`

export function showHelp(groups: Groups): Promise<unknown> {
  const section = (name: Phrase, rows: [Phrase, string][]) =>
    html`<section>
      <h3>${t(name)}</h3>
      ${rows.map(([what, how]) => html`<p class="row"><span class="grow">${t(what)}</span><kbd>${how}</kbd></p>`)}
    </section>`
  const keyed = groups.map(({ name, list }) =>
    section(
      name,
      list.filter(({ keys }) => keys).map((command) => [command.name, shortcutOf(command)!]),
    ),
  )
  const body = () =>
    html`<div class="columns" tabindex="0">
      ${keyed}${section(
        'Mouse, touch and keys',
        GESTURES.map(([what, how]) => [what, t(how)]),
      )}
    </div>`
  return openDialog(t('Keyboard shortcuts'), body, { look: 'wide' })
}

export async function showPalette(map: OpenMap, groups: Groups): Promise<void> {
  let search = ''
  const found = () =>
    groups
      .flatMap(({ list }) => list)
      .filter(
        (command) =>
          command.enabled?.(map) !== false &&
          `${t(command.name)} ${command.name}`.toLowerCase().includes(search.trim().toLowerCase()),
      )
  const chosen = await openDialog<Command>(t('Find a command'), ({ close }) => {
    const onKey = (event: KeyboardEvent) => {
      const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('input, button')]
      const at = stops.indexOf(event.target as HTMLElement)
      if (event.key === 'Enter' && at === 0 && !event.isComposing) close(found()[0])
      else if (event.key === 'ArrowDown' || event.key === 'ArrowUp')
        stops[at + (event.key === 'ArrowUp' ? -1 : 1)]?.focus()
      else return
      event.preventDefault()
    }
    return html`<div class="palette" @keydown=${onKey}>
      <input
        autofocus
        aria-label=${t('Search')}
        placeholder=${t('Search')}
        @input=${(event: Event) => (search = valueOf(event))}
      />
      <div>${found().map((command) => commandRow(map, command, () => close(command)))}</div>
    </div>`
  })
  await chosen?.run(map)
}
