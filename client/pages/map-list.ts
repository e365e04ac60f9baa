import { html } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import { CloudOff, Copy, Crown, Download, LoaderCircle, Trash2 } from 'lucide'
import { RequestError } from '../../shared/connection/request.ts'
import { exportMany } from '../dialogs/export-many.ts'
import { t } from '../locales/language.ts'
import { callApi, createRoom, jsonRequest } from '../rooms/api.ts'
import {
  addressOf,
  hasUnsent,
  rememberRoom,
  strongestKey,
  forgetRoom,
  type KnownRoom,
} from '../rooms/known-rooms.ts'
import { confirm } from '../ui/dialog.ts'
import { select, valueOf } from '../ui/fields.ts'
import { copyText } from '../ui/files.ts'
import { timeText } from '../ui/time.ts'
import { toast } from '../ui/toast.ts'
import { button, icon, iconButton, View, when } from '../ui/view.ts'
import { UnsentSender } from './unsent-sender.ts'

export type Listed = KnownRoom & { gone?: boolean }

/** Copies and exports are made from what the server has. */
async function mayLeaveOutUnsent(maps: readonly Listed[]): Promise<boolean | undefined> {
  const names = maps.filter(({ id }) => hasUnsent(id)).map(({ name }) => name || t('Untitled'))
  const text = t('The edits to {names} that are only in this browser are not included.', {
    names: names.join(', '),
  })
  return names.length === 0 || confirm(t('Unsent edits'), text, t('Go on without them'))
}

/**
 * Maps as cards, to search, sort, open, copy, delete and export.
 * @fires changed - a map was added, removed or sent
 */
@customElement('map-list')
export class MapList extends View {
  @property({ attribute: false }) maps: Listed[] = []
  @property({ type: Boolean }) host = false
  @state() private search = ''
  @state() private byName = false
  @state() private chosen: string[] = []
  private readonly sender = new UnsentSender(this, () => this.dispatchEvent(new Event('changed')))

  override render() {
    const shown = this.maps
      .filter(({ name }) => name.toLowerCase().includes(this.search.trim().toLowerCase()))
      .sort((a, b) =>
        this.byName ? a.name.localeCompare(b.name, undefined, { numeric: true }) : b.updatedAt - a.updatedAt,
      )
    const chosen = this.chosen.flatMap((id) => this.maps.filter((map) => map.id === id))
    return html`<div class="heading">
        <h2>${this.host ? t('Every map on this server') : t('Your maps')}</h2>
        ${when(chosen.length, () => button(t('Export {count} as a zip', { count: chosen.length }), () => this.export(chosen), { icon: Download, look: 'primary' }))}
        <input
          type="search"
          aria-label=${t('Search')}
          placeholder=${t('Search')}
          @input=${(event: Event) => (this.search = valueOf(event))}
        />
        ${select(
          t('Sort'),
          this.byName,
          [
            [false, t('Last edited')],
            [true, t('Name')],
          ],
          (byName) => (this.byName = byName),
        )}
      </div>
      <ul class="cards">
        ${repeat(
          shown,
          ({ id }) => id,
          (map) => this.card(map),
        )}
      </ul>
      ${when(!shown.length, () => html`<p class="quiet">${t('Nothing matches.')}</p>`)}`
  }

  private card(map: Listed) {
    const { id, keys, gone } = map
    const name = map.name || t('Untitled')
    const toggle = () =>
      (this.chosen = this.chosen.includes(id)
        ? this.chosen.filter((other) => other !== id)
        : [...this.chosen, id])
    const copyOwnerLink = () => {
      copyText(`${location.origin}/r/${id}#${keys.owner}`)
      toast(t('Link copied.'))
    }
    return html`<li class="card">
      <a href=${addressOf(map)} @click=${() => rememberRoom(id, map)}>
        <span class="picture"
          >${when(!gone, () => html`<img alt="" loading="lazy" src="/api/rooms/${id}/thumbnail?key=${strongestKey(map)}&at=${map.updatedAt}" />`)}</span
        >
        <strong>${name}</strong>
        <small
          >${gone ? t('No longer on the server') : timeText(map.updatedAt)}${(keys.edit ?? keys.owner) ? '' : ` · ${t('View only')}`}</small
        >
        ${this.unsentMark(id)}
      </a>
      <div class="row">
        <input
          type="checkbox"
          aria-label=${t('Select {name}', { name })}
          ?disabled=${gone}
          .checked=${this.chosen.includes(id)}
          @change=${toggle}
        />
        <span class="grow"></span>
        ${when(this.host, () => iconButton(t('Copy the owner link of {name}', { name }), Crown, copyOwnerLink))}
        ${iconButton(t('Duplicate {name}', { name }), Copy, () => this.duplicate(map), { disabled: gone })}
        ${iconButton(keys.owner && !gone ? t('Delete {name}', { name }) : t('Forget {name}', { name }), Trash2, () => this.discard(map, name))}
      </div>
    </li>`
  }

  private unsentMark(id: string) {
    const state = this.sender.stateOf(id)
    return when(state, () =>
      state === 'sending'
        ? html`<small class="unsent">${icon(LoaderCircle)}${t('Sending your edits…')}</small>`
        : html`<small class="unsent warning"
            >${icon(CloudOff)}${t('Has edits that are only in this browser')}</small
          >`,
    )
  }

  private async export(maps: Listed[]): Promise<void> {
    if (await mayLeaveOutUnsent(maps)) await exportMany(maps)
  }

  private async duplicate(map: Listed): Promise<void> {
    if (!(await mayLeaveOutUnsent([map]))) return
    await createRoom(
      jsonRequest({
        copyOf: { id: map.id, key: strongestKey(map) },
        name: t('{name} copy', { name: map.name.slice(0, 150) }),
      }),
    )
    this.dispatchEvent(new Event('changed'))
  }

  private async discard({ id, keys, gone }: Listed, name: string): Promise<void> {
    const owned = keys.owner && !gone
    const text = owned
      ? t(
          'The room and its level file are deleted for everyone. Whoever runs the server can restore it for 30 days.',
        )
      : t('This browser forgets the link and its own copy. Nothing changes for anyone else.')
    if (
      !(await confirm(
        owned ? t('Delete {name}', { name }) : t('Forget {name}', { name }),
        hasUnsent(id)
          ? `${text} ${t('This browser has edits to it that the server lacks. They are lost for good.')}`
          : text,
        owned ? t('Delete') : t('Forget'),
      ))
    )
      return
    try {
      if (owned) await callApi(`/rooms/${id}`, keys.owner, { method: 'DELETE' })
    } catch (error) {
      if (!(error instanceof RequestError && error.status === 404)) throw error
    }
    forgetRoom(id)
    this.dispatchEvent(new Event('changed'))
  }
}
