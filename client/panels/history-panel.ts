import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import { Bookmark, CloudOff } from 'lucide'
import type { Version } from '../../shared/connection/protocol.ts'
import type { Waiting } from '../../shared/history/version-outbox.ts'
import { showVersion, type HistoryContext } from '../history/shown-version.ts'
import { askVersionName, versionActions } from '../history/version-actions.ts'
import { t, messageText, type Phrase } from '../locales/language.ts'
import { json } from '../rooms/api.ts'
import { MapElement } from '../state/map-element.ts'
import { timeText } from '../ui/time.ts'
import { button, icon, when } from '../ui/view.ts'

const REFRESH_MILLISECONDS = 5000

const REASONS: Record<Version['reason'], Phrase> = {
  created: 'First version',
  auto: 'Kept automatically',
  named: 'Kept automatically',
  restore: 'Before a restore',
  clear: 'Before clearing',
  resize: 'Before a resize',
  push: 'Before an update from a file',
  script: 'Before a script',
  delete: 'Before a large change',
  merge: 'Before offline edits arrived',
}

@customElement('history-panel')
export class HistoryPanel extends MapElement<HistoryContext> {
  @state() private versions: Version[] = []
  @state() private unreachable = false
  private requests = 0
  private answered = 0

  override connectedCallback(): void {
    super.connectedCallback()
    const timer = setInterval(() => void this.refresh(), REFRESH_MILLISECONDS)
    this.onDisconnect(
      () => clearInterval(timer),
      this.map.versions.kept.on(() => void this.refresh()),
    )
    void this.refresh()
  }

  override render() {
    const { mayEdit, view, versions } = this.map
    const held = versions.outbox.waiting.filter(({ id }) => !this.versions.some((kept) => kept.id === id))
    return html`${when(mayEdit, () => button(t('Name this version'), () => this.name(), { icon: Bookmark, disabled: !!view.version }))}
    ${when(this.unreachable, () => html`<p class="quiet">${t('The versions on the server cannot be reached just now.')}</p>`)}
    ${repeat(
      [...held.reverse(), ...this.versions],
      ({ id }) => id,
      (version) => this.row(version),
    )}`
  }

  private row(version: Version | Waiting) {
    const { map } = this
    const { id, name, reason, createdAt } = version
    const open = map.view.version?.id === id
    const { id: room, key } = map.connection.address
    const [picture, about] =
      'authors' in version
        ? [
            html`<img alt="" loading="lazy" src="/api/rooms/${room}/versions/${id}/thumbnail?key=${key}" />`,
            version.authors.join(', '),
          ]
        : [html`<i class="held">${icon(CloudOff)}</i>`, whereHeld(version)]
    return html`<article class="thread ${open ? 'open' : ''}">
      <button
        type="button"
        class="plain version"
        aria-expanded=${open}
        @click=${() => (open ? map.view.set({ version: undefined, message: '' }) : showVersion(map, id))}
      >
        ${picture}
        <span
          ><strong>${name || t(REASONS[reason])}</strong><small>${timeText(createdAt)}</small
          ><small>${about}</small></span
        >
      </button>
      ${when(open, () => versionActions(map, version, () => this.refresh()))}
    </article>`
  }

  private async refresh(): Promise<void> {
    const { view } = this.map
    const { outbox } = this.map.versions
    const request = ++this.requests
    const shown = view.version && !outbox.find(view.version.id) ? view.version : undefined
    const versions = await json<Version[]>(this.map.connection.request('/versions')).catch(() => undefined)
    // A slow answer may come after a newer one.
    if (request < this.answered) return
    this.answered = request
    this.unreachable = !versions
    this.versions = versions ?? this.versions
    // The server drops a version that is outdated, or the same as the one before it.
    if (shown && shown === view.version && versions?.every(({ id }) => id !== shown.id))
      this.map.view.set({ version: undefined, message: '' })
  }

  private async name(): Promise<void> {
    const name = await askVersionName()
    if (name) this.map.versions.name(name)
  }
}

function whereHeld({ refusal, stored }: Waiting): string {
  if (refusal) return t('The server refused it. {reason}', { reason: messageText(refusal) })
  return stored ? t('In this browser until it is sent') : t('In this tab until it is sent')
}
