import { html, render } from 'lit'
import { X } from 'lucide'
import type { Message } from '../../shared/messages/message.ts'
import { t, messageText } from '../locales/language.ts'
import { textOfFailure } from './toast.ts'
import { button, iconButton, when, type Content } from './view.ts'

export interface Dialog<Result> {
  close: (result?: Result) => void
  /** Renders it again. That happens by itself after any input or click in it. */
  update: () => void
}

interface DialogOptions<Result> {
  look?: string
  /** Has it render again when something else changes. It returns a function that stops that. */
  follow?: (update: () => void) => () => void
  /** The main button. The dialog closes with what `run` gives, or shows what it throws. */
  action?: { name: string; run: () => Result | Promise<Result>; danger?: boolean; disabled?: () => boolean }
}

export function openDialog<Result = void>(
  title: string,
  body: (dialog: Dialog<Result>) => Content,
  { look = '', action, follow }: DialogOptions<Result> = {},
): Promise<Result | undefined> {
  const element = Object.assign(document.createElement('dialog'), { className: look, ariaLabel: title })
  let [result, failure, busy]: [Result | undefined, string, boolean] = [undefined, '', false]
  const close = (value?: Result) => {
    result = value
    element.close()
  }
  async function submit(event: Event) {
    event.preventDefault()
    if (!action || busy) return
    ;[failure, busy] = ['', true]
    update()
    try {
      close(await action.run())
    } catch (error) {
      failure = textOfFailure(error)
    }
    busy = false
    update()
  }
  const update = () =>
    void render(
      html`<form @submit=${submit}>
        <h2>${title}</h2>
        <div class="content">
          ${body({ close, update })}${when(failure, () => html`<p class="failure" role="alert">${failure}</p>`)}
        </div>
        ${when(
          action,
          () =>
            html`<div class="actions">
              ${button(t('Cancel'), () => close())}
              <button
                class=${action!.danger ? 'danger' : 'primary'}
                ?disabled=${busy || action!.disabled?.()}
              >
                ${action!.name}
              </button>
            </div>`,
        )}
        ${iconButton(t('Close'), X, () => close(), { look: 'close' })}
      </form>`,
      element,
    )
  for (const name of ['input', 'change', 'click'])
    element.addEventListener(name, () => queueMicrotask(update))
  const stop = follow?.(() => queueMicrotask(update))
  document.body.append(element)
  update()
  element.showModal()
  return new Promise((resolve) =>
    element.addEventListener('close', () => {
      stop?.()
      element.remove()
      resolve(result)
    }),
  )
}

/** As if the person had cancelled each. */
export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close()
}

export const confirm = (title: string, text: string, name: string): Promise<boolean | undefined> =>
  openDialog(title, () => html`<p>${text}</p>`, { action: { name, danger: true, run: () => true } })

export const messageList = (messages: readonly Message[]) =>
  html`<ul class="notes">
    ${messages.map((message) => html`<li>${messageText(message)}</li>`)}
  </ul>`

export async function showNotes(title: string, notes: readonly Message[]): Promise<void> {
  if (notes.length)
    await openDialog(
      title,
      ({ close }) =>
        html`${messageList(notes)}
          <div class="actions">${button(t('OK'), () => close(), { look: 'primary' })}</div>`,
    )
}
