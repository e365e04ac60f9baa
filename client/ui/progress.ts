import { html } from 'lit'
import { t } from '../locales/language.ts'
import { openDialog, type Dialog } from './dialog.ts'
import { button } from './view.ts'

const PATIENCE_MILLISECONDS = 400

function everySecond(update: () => void): () => void {
  const ticker = setInterval(update, 1000)
  return () => clearInterval(ticker)
}

/** Work that takes a while gets a dialog, and closing that cancels it. */
export async function withProgress<Result>(
  title: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController()
  const started = Date.now()
  let finish = () => {}
  const timer = setTimeout(() => {
    const body = ({ close }: Dialog<boolean>) => {
      finish = () => close(true)
      return html`<progress aria-label=${title}></progress>
        <p class="quiet">
          ${t('{seconds} s so far', { seconds: Math.round((Date.now() - started) / 1000) })}
        </p>
        <div class="actions">${button(t('Cancel'), () => close())}</div>`
    }
    void openDialog(title, body, { follow: everySecond }).then((done) => done ?? cancel.abort())
  }, PATIENCE_MILLISECONDS)
  try {
    return await work(cancel.signal)
  } finally {
    clearTimeout(timer)
    finish()
  }
}
