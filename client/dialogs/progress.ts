import { html } from 'lit'
import { t } from '../locales/language.ts'
import { openDialog } from '../ui/dialog.ts'
import { button } from '../ui/view.ts'

const PATIENCE_MILLISECONDS = 400

/** Work that takes a while gets a dialog, and closing that cancels it. */
export async function withProgress<Result>(
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController()
  const started = Date.now()
  let finish = () => {}
  const timer = setTimeout(() => {
    let ticker: ReturnType<typeof setInterval> | undefined
    void openDialog<boolean>(title, ({ close, update }) => {
      finish = () => close(true)
      ticker ??= setInterval(update, 1000)
      return html`<progress aria-label=${title}></progress>
        <p class="quiet">
          ${t('{seconds} s so far', { seconds: Math.round((Date.now() - started) / 1000) })}
        </p>
        <div class="actions">${button(t('Cancel'), () => close())}</div>`
    }).then((done) => {
      clearInterval(ticker)
      if (!done) cancel.abort()
    })
  }, PATIENCE_MILLISECONDS)
  try {
    return await work(cancel.signal)
  } finally {
    clearTimeout(timer)
    finish()
  }
}
