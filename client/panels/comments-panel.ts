import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import { repeat } from 'lit/directives/repeat.js'
import { Check, Undo2 } from 'lucide'
import type { Thread } from '../../shared/document/comments.ts'
import { commandButton } from '../commands/commands.ts'
import { t } from '../locales/language.ts'
import { draftOf, keepDraft, type CommentTarget } from '../rooms/comment-drafts.ts'
import { MapElement } from '../state/map-element.ts'
import { reveal } from '../state/navigation.ts'
import type { OpenMap } from '../state/open-map.ts'
import { checkField, valueOf } from '../ui/fields.ts'
import { timeText } from '../ui/time.ts'
import { button, iconButton, when } from '../ui/view.ts'

@customElement('comments-panel')
export class CommentsPanel extends MapElement<OpenMap> {
  @state() private withResolved = false
  private focused: unknown

  override render() {
    const { comments, view, mayEdit } = this.map
    const { threads } = comments
    const shown = threads.filter(({ resolved, id }) => !resolved || this.withResolved || id === view.thread)
    const fresh = typeof view.thread === 'object' ? view.thread : undefined
    return html`${when(fresh, () => html`<article class="thread open"><strong>${t('row {y}, column {x}', { ...fresh })}</strong>${this.writer(fresh!)}</article>`)}
    ${repeat(
      shown,
      ({ id }) => id,
      (thread) => this.thread(thread, threads.indexOf(thread) + 1),
    )}
    ${when(!shown.length && !fresh, () => html`<p class="quiet">${mayEdit ? t('No open comments. Take the comment tool and click a cell.') : t('None yet.')}</p>`)}
    ${when(!fresh, () => html`${commandButton(this.map, 'tool-comment', '')}`)}
    ${when(
      threads.some(({ resolved }) => resolved),
      () => checkField(t('Show resolved'), this.withResolved, (on) => (this.withResolved = on)),
    )}`
  }

  override updated(): void {
    const { thread } = this.map.view
    if (thread !== this.focused && typeof thread === 'object') this.querySelector('textarea')?.focus()
    this.focused = thread
  }

  private thread(thread: Thread, number: number) {
    const { map } = this
    const { id, x, y, resolved } = thread
    const open = map.view.thread === id
    const jump = () => {
      map.view.set({ thread: id })
      reveal(map, thread)
    }
    const resolve = () => {
      map.comments.resolve(thread, !resolved)
      map.view.set({ thread: resolved ? id : undefined })
    }
    return html`<article class="thread ${open ? 'open' : ''}">
      <div class="row">
        ${button(`${number} · ${t('row {y}, column {x}', { x, y })}`, jump, { look: 'plain grow' })}
        ${when(map.mayEdit, () => iconButton(resolved ? t('Reopen') : t('Resolve'), resolved ? Undo2 : Check, resolve))}
      </div>
      ${thread.comments.map(
        ({ name, colour, text, at }) =>
          html`<div class="row">
              <i class="swatch round" .style=${`background:${colour}`}></i><strong>${name}</strong
              ><small>${timeText(at)}</small>
            </div>
            <p>${text}</p>`,
      )}
      ${when(open && map.mayEdit, () => this.writer(id))}
    </article>`
  }

  private writer(to: CommentTarget) {
    const { map } = this
    const room = map.connection.address.id
    const send = (event: Event) => {
      event.preventDefault()
      const box = (event.target as Element).closest('form')!.querySelector('textarea')!
      if (box.value.trim()) map.view.set({ thread: map.comments.write(to, map.people.me, box.value.trim()) })
      box.value = ''
      keepDraft(room, to, '')
    }
    const name = typeof to === 'string' ? t('Reply') : t('Write a comment')
    return html`<form @submit=${send}>
      <textarea
        rows="2"
        maxlength="4000"
        aria-label=${name}
        placeholder=${name}
        .value=${live(draftOf(room, to))}
        @input=${(event: Event) => keepDraft(room, to, valueOf(event))}
        @keydown=${(event: KeyboardEvent) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
      ></textarea>
      <button class="primary">${t('Send')}</button>
    </form>`
  }
}
