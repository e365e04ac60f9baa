import { UserError } from '../../shared/messages/message.ts'
import { t, messageText } from '../locales/language.ts'

const SHOWN_MILLISECONDS = 7000
let timer: ReturnType<typeof setTimeout> | undefined

export function toast(text: string): void {
  document.querySelector('.toast')?.remove()
  const element = Object.assign(document.createElement('div'), {
    className: 'toast',
    role: 'alert',
    textContent: text,
  })
  element.addEventListener('click', () => element.remove())
  ;(document.querySelector('dialog[open]:last-of-type') ?? document.body).append(element)
  clearTimeout(timer)
  timer = setTimeout(() => element.remove(), SHOWN_MILLISECONDS)
}

export const textOfFailure = (error: unknown): string =>
  error instanceof UserError
    ? messageText(error.detail)
    : /dynamically imported|module script|preload/i.test(String(error))
      ? t('This needs the server, which cannot be reached or was upgraded. Reload when it is back.')
      : t('Something went wrong: {cause}', { cause: String(error) })

/** Returns true for a failure that was expected, and so need not reach the console. */
export function showFailure(error: unknown): boolean {
  if (error instanceof DOMException && error.name === 'AbortError') return true
  if (error) toast(textOfFailure(error))
  return error instanceof UserError
}
