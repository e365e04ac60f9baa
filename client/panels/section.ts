import { html } from 'lit'
import type { Content } from '../ui/view.ts'

/** A part of the side panel that folds away. `actions` sit beside its title. */
export const section = (title: string, content: unknown, actions?: Content | Content[]) =>
  html`<section>
    <details open>
      <summary><h2>${title}</h2></summary>
      <div class="body">${content}</div>
    </details>
    <div class="beside">${actions}</div>
  </section>`
