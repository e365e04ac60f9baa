import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import { Check, Undo2 } from 'lucide'
import type { Thread } from '../../shared/document/comments.ts'
import type { Point } from '../../shared/level/rect.ts'
import { commandButton } from '../commands/commands.ts'
import { EditorView } from '../editor/editor-view.ts'
import { t } from '../locales/language.ts'
import { checkField } from '../ui/fields.ts'
import { timeText } from '../ui/time.ts'
import { button, iconButton, when } from '../ui/view.ts'

@customElement('comments-panel')
export class CommentsPanel extends EditorView {
  @state() private withResolved = false
  private focused: unknown

  override render() {
    const { comments, choices, mayEdit } = this.editor
    const { threads } = comments
    const shown = threads.filter(
      ({ resolved, id }) => !resolved || this.withResolved || id === choices.thread,
    )
    const fresh = typeof choices.thread === 'object' ? choices.thread : undefined
    return html`${when(fresh, () => html`<article class="thread open"><strong>${t('row {y}, column {x}', { ...fresh })}</strong>${this.writer(fresh!)}</article>`)}
    ${repeat(
      shown,
      ({ id }) => id,
      (thread) => this.thread(thread, threads.indexOf(thread) + 1),
    )}
    ${when(!shown.length && !fresh, () => html`<p class="quiet">${mayEdit ? t('No open comments. Take the comment tool and click a cell.') : t('None yet.')}</p>`)}
    ${when(!fresh, () => html`${commandButton(this.editor, 'tool-comment', '')}`)}
    ${when(
      threads.some(({ resolved }) => resolved),
      () => checkField(t('Show resolved'), this.withResolved, (on) => (this.withResolved = on)),
    )}`
  }

  override updated(): void {
    const { thread } = this.editor.choices
    if (thread !== this.focused && typeof thread === 'object') this.querySelector('textarea')?.focus()
    this.focused = thread
  }

  private thread(thread: Thread, number: number) {
    const { editor } = this
    const { id, x, y, resolved } = thread
    const open = editor.choices.thread === id
    const jump = () => {
      editor.choose({ thread: id })
      editor.reveal(thread)
    }
    const resolve = () => {
      editor.comments.resolve(thread, !resolved)
      editor.choose({ thread: resolved ? id : undefined })
    }
    return html`<article class="thread ${open ? 'open' : ''}">
      <div class="row">
        ${button(`${number} · ${t('row {y}, column {x}', { x, y })}`, jump, { look: 'plain grow' })}
        ${when(editor.mayEdit, () => iconButton(resolved ? t('Reopen') : t('Resolve'), resolved ? Undo2 : Check, resolve))}
      </div>
      ${thread.comments.map(
        ({ name, colour, text, at }) =>
          html`<div class="row">
              <i class="swatch round" .style=${`background:${colour}`}></i><strong>${name}</strong
              ><small>${timeText(at)}</small>
            </div>
            <p>${text}</p>`,
      )}
      ${when(open && editor.mayEdit, () => this.writer(id))}
    </article>`
  }

  private writer(to: string | Point) {
    const { editor } = this
    const send = (event: Event) => {
      event.preventDefault()
      const box = (event.target as Element).closest('form')!.querySelector('textarea')!
      if (box.value.trim())
        editor.choose({ thread: editor.comments.write(to, editor.people.me, box.value.trim()) })
      box.value = ''
    }
    const name = typeof to === 'string' ? t('Reply') : t('Write a comment')
    return html`<form @submit=${send}>
      <textarea
        rows="2"
        maxlength="4000"
        aria-label=${name}
        placeholder=${name}
        @keydown=${(event: KeyboardEvent) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
      ></textarea>
      <button class="primary">${t('Send')}</button>
    </form>`
  }
}
