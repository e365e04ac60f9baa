import { property } from 'lit/decorators.js'
import { View } from '../ui/view.ts'
import type { Observable } from './contexts.ts'

/**
 * An element that shows part of an open map, and renders again when that changes. It serves one map and enters the
 * page once: another map gets new elements.
 */
export class MapElement<Context> extends View {
  @property({ attribute: false }) map!: Context & Observable

  override connectedCallback(): void {
    super.connectedCallback()
    this.onDisconnect(this.map.changed.on(() => this.requestUpdate()))
  }

  /** An update that was waiting when it left the page must not draw or subscribe. */
  protected override shouldUpdate(): boolean {
    return this.isConnected
  }
}
