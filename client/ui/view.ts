import { html, LitElement, nothing, type TemplateResult } from 'lit'
import { guard } from 'lit/directives/guard.js'
import { createElement, type IconNode } from 'lucide'
import { followLanguage } from '../locales/language.ts'
import { Disposables } from './disposables.ts'

export type Content = TemplateResult | typeof nothing | string | undefined

/** An element that takes the page's styles, and renders again when the language changes. */
export class View extends LitElement {
  private disposables = new Disposables()

  constructor() {
    super()
    this.addController(followLanguage(this))
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback()
    this.disposables.dispose()
    this.disposables = new Disposables()
  }

  /** Runs these when the element leaves the page. */
  protected onDisconnect(...stops: (() => void)[]): void {
    this.disposables.add(...stops)
  }

  /** Listens on the window for as long as the element is in the page. */
  protected listen<Name extends keyof WindowEventMap>(
    name: Name,
    listener: (event: WindowEventMap[Name]) => void,
  ): void {
    this.disposables.listen(name, listener, true)
  }

  protected override createRenderRoot(): HTMLElement {
    return this
  }
}

export const icon = (shape: IconNode) =>
  guard([shape], () => createElement(shape, { 'aria-hidden': 'true', class: 'icon' }))

interface ButtonOptions {
  icon?: IconNode
  /** `bare` shows only the icon, and `roomy` and `snug` drop their words on a narrow screen. */
  look?: string
  pressed?: boolean
  disabled?: boolean
  shortcut?: string
}

export function button(
  name: string,
  click: (event: MouseEvent) => unknown,
  options: ButtonOptions = {},
): TemplateResult {
  const { look = '', pressed, disabled = false, shortcut } = options
  return html`<button
    type="button"
    class=${look}
    aria-label=${name}
    title=${shortcut ? `${name} (${shortcut})` : options.icon ? name : nothing}
    aria-pressed=${pressed ?? nothing}
    ?disabled=${disabled}
    @click=${click}
  >
    ${options.icon && icon(options.icon)}${look.includes('bare') ? nothing : html`<span>${name}</span>`}
  </button>`
}

export const iconButton = (
  name: string,
  shape: IconNode,
  click: (event: MouseEvent) => unknown,
  options: ButtonOptions = {},
) => button(name, click, { ...options, icon: shape, look: `bare ${options.look ?? ''}` })

export const when = (test: unknown, content: () => Content | Content[]) => (test ? content() : nothing)
