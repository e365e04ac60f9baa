import { html, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide'
import { isValid, type Problem } from '../../shared/level/problem.ts'
import { commandButton } from '../commands/commands.ts'
import { EditorView } from '../editor/editor-view.ts'
import { t, tell } from '../locales/language.ts'
import { button, icon, when } from '../ui/view.ts'
import { section } from './section.ts'

@customElement('problems-panel')
export class ProblemsPanel extends EditorView {
  override render() {
    const { problems, kit } = this.editor
    if (!problems.length && !kit.features.playNeedsValidMap) return nothing
    const row = (problem: Problem) =>
      button(tell(problem), () => this.show(problem), {
        icon: problem.severity === 'error' ? CircleAlert : TriangleAlert,
        look: `plain problem ${problem.severity}`,
      })
    return section(
      problems.length ? t('Problems ({count})', { count: problems.length }) : t('Problems'),
      html`<div class="list" aria-live="polite">
        ${when(isValid(problems), () => html`<p class="row valid">${icon(CircleCheck)}${t('The map is valid.')}</p>`)}${problems.map(row)}
        ${commandButton(this.editor, 'erase-missing', '')}
      </div>`,
    )
  }

  private show({ cells, code }: Problem): void {
    this.editor.choose({ highlighted: cells })
    if (cells[0]) this.editor.reveal(cells[0])
    if (code === 'no-name') document.querySelector<HTMLElement>('.map-name')?.focus()
  }
}
