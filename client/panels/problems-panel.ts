import { html, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide'
import { isValid, type Problem } from '../../shared/level/problem.ts'
import { commandButton } from '../commands/commands.ts'
import { t, messageText } from '../locales/language.ts'
import { MapElement } from '../state/map-element.ts'
import { reveal } from '../state/navigation.ts'
import type { OpenMap } from '../state/open-map.ts'
import { button, icon, when } from '../ui/view.ts'
import { section } from './section.ts'

@customElement('problems-panel')
export class ProblemsPanel extends MapElement<OpenMap> {
  override render() {
    const { problems, kit } = this.map
    if (!problems.length && !kit.features.playNeedsValidMap) return nothing
    const row = (problem: Problem) =>
      button(messageText(problem), () => this.show(problem), {
        icon: problem.severity === 'error' ? CircleAlert : TriangleAlert,
        look: `plain problem ${problem.severity}`,
      })
    return section(
      problems.length ? t('Problems ({count})', { count: problems.length }) : t('Problems'),
      html`<div class="list" aria-live="polite">
        ${when(isValid(problems), () => html`<p class="row valid">${icon(CircleCheck)}${t('The map is valid.')}</p>`)}${problems.map(row)}
        ${commandButton(this.map, 'erase-missing', '')}
      </div>`,
    )
  }

  private show({ cells, code }: Problem): void {
    this.map.view.set({ highlighted: cells })
    if (cells[0]) reveal(this.map, cells[0])
    if (code === 'no-name') document.querySelector<HTMLElement>('.map-name')?.focus()
  }
}
