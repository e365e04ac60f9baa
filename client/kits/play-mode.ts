import { html } from 'lit'
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Crosshair, X } from 'lucide'
import type { Point } from '../../shared/level/rect.ts'
import { t } from '../locales/language.ts'
import type { DrawingContext, Observable, RoomContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import type { People } from '../state/people.ts'
import { button, icon, when } from '../ui/view.ts'

export type PlayContext = DrawingContext &
  RoomContext &
  Observable & { readonly camera: Point; readonly people: People }

/** Up, right, down and left, then fire. */
const CONTROLS: Record<string, number> = {
  ArrowUp: 0,
  KeyW: 0,
  ArrowRight: 1,
  KeyD: 1,
  ArrowDown: 2,
  KeyS: 2,
  ArrowLeft: 3,
  KeyA: 3,
  Space: 4,
  KeyJ: 4,
}
export const FIRE = 4

/** What every play mode has: Escape to leave, and its entry in this person's presence going with it. */
export class PlayMode extends MapElement<PlayContext> {
  /** The controls that are held down, latest last. */
  protected held: number[] = []

  override connectedCallback(): void {
    super.connectedCallback()
    ;(document.activeElement as HTMLElement | null)?.blur()
    this.listen(
      'keydown',
      (event) => event.key === 'Escape' && !document.querySelector('dialog[open]') && this.leave(),
    )
    this.onDisconnect(() => this.map.people.set({ play: undefined }, true))
  }

  protected leave(): void {
    this.map.view.set({ playing: undefined })
  }

  protected leaveButton() {
    return button(t('Back to editing'), () => this.leave(), { icon: X, shortcut: 'Esc' })
  }

  protected watching(mayJoin: boolean) {
    const join = () => this.map.view.set({ playing: 'play' })
    return html`<span class="quiet">${t('You are watching.')}</span>
      ${when(mayJoin, () => button(t('Join'), join, { look: 'primary' }))}`
  }

  protected onControls(): void {}

  protected readKeys(): void {
    const key = (event: KeyboardEvent) => {
      const control = CONTROLS[event.code]
      if (
        control === undefined ||
        event.ctrlKey ||
        event.metaKey ||
        (event.target as Element).matches('input, select')
      )
        return
      event.preventDefault()
      if (!event.repeat) this.hold(control, event.type === 'keydown')
    }
    this.listen('keydown', key)
    this.listen('keyup', key)
    this.listen(
      'blur',
      ({ target }) => target === window && this.held.forEach((control) => this.hold(control, false)),
    )
  }

  /** Calls `frame` with the seconds that have passed, for as long as the mode is open. */
  protected eachFrame(frame: (seconds: number) => void): void {
    let last = performance.now()
    const tick = (now: number) => {
      request = requestAnimationFrame(tick)
      frame(Math.max(0, Math.min(0.25, (now - last) / 1000)))
      last = now
    }
    let request = requestAnimationFrame(tick)
    this.onDisconnect(() => cancelAnimationFrame(request))
  }

  protected touchPad(fires: boolean) {
    const key = (control: number, name: string, shape: typeof X, area: string) =>
      html`<button
        type="button"
        class=${area}
        .style=${`grid-area:${area}`}
        aria-label=${name}
        @contextmenu=${(event: Event) => event.preventDefault()}
        @pointerdown=${() => this.hold(control, true)}
        @pointerup=${() => this.hold(control, false)}
        @pointercancel=${() => this.hold(control, false)}
      >
        ${icon(shape)}
      </button>`
    return html`<div class="pad-controls">
      <div class="cross">
        ${key(0, t('Up'), ArrowUp, 'up')}${key(1, t('Right'), ArrowRight, 'right')}${key(2, t('Down'), ArrowDown, 'down')}${key(3, t('Left'), ArrowLeft, 'left')}
      </div>
      ${when(fires, () => key(FIRE, t('Fire'), Crosshair, 'fire'))}
    </div>`
  }

  private hold(control: number, down: boolean): void {
    this.held = [...this.held.filter((other) => other !== control), ...(down ? [control] : [])]
    this.onControls()
  }
}
