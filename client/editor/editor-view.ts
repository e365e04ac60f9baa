import { property } from 'lit/decorators.js'
import { View } from '../ui/view.ts'
import type { Editor } from './editor.ts'

/** An element that shows part of an open room, and renders again when that changes. */
export class EditorView extends View {
  @property({ attribute: false }) editor!: Editor

  override connectedCallback(): void {
    super.connectedCallback()
    this.until(this.editor.changed.on(() => this.requestUpdate()))
  }
}
