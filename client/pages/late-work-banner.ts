import { html, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { LateWork } from '../../shared/document/late-work.ts'
import { RemovedScripts } from '../../shared/scripting/removed-scripts.ts'
import { t, messageText } from '../locales/language.ts'
import type { RoomContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import { throttled } from '../ui/throttled.ts'
import { button } from '../ui/view.ts'

const PAUSE_MILLISECONDS = 200
const BUDGET_MILLISECONDS = 12

/** Asks whether to bring back what was removed while someone was still working on it. */
@customElement('late-work-banner')
export class LateWorkBanner extends MapElement<Pick<RoomContext, 'document' | 'editable'>> {
  private work!: LateWork
  private scripts!: RemovedScripts

  override connectedCallback(): void {
    super.connectedCallback()
    const { document } = this.map
    const work = (this.work = document.watchLateWork())
    this.scripts = new RemovedScripts(document.doc)
    const checkSoon = throttled(PAUSE_MILLISECONDS, () => {
      if (work.check(BUDGET_MILLISECONDS)) checkSoon()
      this.requestUpdate()
    })
    document.doc.on('update', checkSoon)
    this.onDisconnect(work.stop, checkSoon.stop, () => document.doc.off('update', checkSoon))
    checkSoon()
  }

  override render() {
    const { work, scripts } = this
    const asked = { records: work.things, scripts: scripts.things }
    const [first, ...others] = [...asked.records, ...asked.scripts]
    if (!first || !this.map.editable) return nothing
    const told = messageText(first.message)
    const answer = (act: 'bringBack' | 'leaveRemoved') => () => {
      if (asked.records.length) work[act](asked.records)
      scripts[act](asked.scripts)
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
