import { html, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { LateWork } from '../../shared/document/late-work.ts'
import { EditorView } from '../editor/editor-view.ts'
import { t, tell } from '../locales/language.ts'
import { throttled } from '../ui/throttled.ts'
import { button } from '../ui/view.ts'

const PAUSE_MILLISECONDS = 200
const BUDGET_MILLISECONDS = 12

/** Asks whether to bring back what was removed while someone was still working on it. */
@customElement('late-work-banner')
export class LateWorkBanner extends EditorView {
  private work!: LateWork

  override connectedCallback(): void {
    super.connectedCallback()
    const { document } = this.editor
    const work = (this.work = document.watchLateWork())
    const checkSoon = throttled(PAUSE_MILLISECONDS, () => {
      if (!this.isConnected) return
      if (work.check(BUDGET_MILLISECONDS)) checkSoon()
      this.requestUpdate()
    })
    this.until(work.stop, document.onChange(checkSoon))
    checkSoon()
  }

  override render() {
    const { work } = this
    const [first, ...others] = work.things
    if (!first || !this.editor.editable) return nothing
    const told = tell(first.message)
    const answer = (act: 'bringBack' | 'leaveRemoved') => () => {
      work[act]([first, ...others])
      work.check()
      this.requestUpdate()
    }
    return html`<div class="banner" role="alert">
      <span
        >${others.length ? t('{first} And {count} more.', { first: told, count: others.length }) : told}</span
      >
      ${button(t('Leave removed'), answer('leaveRemoved'))}
      ${button(t('Bring back'), answer('bringBack'), { look: 'primary' })}
    </div>`
  }
}
