import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { cellAt } from '../../shared/level/cells.ts'
import { tilesetAt } from '../../shared/level/level.ts'
import { contains, samePoint, type Point } from '../../shared/level/rect.ts'
import { slotOf, tileIdOf } from '../../shared/level/tile-cell.ts'
import { commandButton } from '../commands/commands.ts'
import { EditorView } from '../editor/editor-view.ts'
import { local, t } from '../locales/language.ts'

@customElement('status-bar')
export class StatusBar extends EditorView {
  @state({ hasChanged: (a: Point | undefined, b: Point | undefined) => !samePoint(a, b) }) private cell:
    Point | undefined

  override firstUpdated(): void {
    this.until(
      this.editor.pointed.on((cell) => (this.cell = cell)),
      this.editor.camera.moved.on(() => this.requestUpdate()),
    )
  }

  override render() {
    const { editor } = this
    const percent = editor.camera.zoom * 100
    return html`<footer>
      <span class="place">${this.place()}</span>
      <p class="grow message" role="status">${editor.choices.message}</p>
      <div class="row tight">
        ${commandButton(editor, 'grid')}${commandButton(editor, 'zoom-out', 'bare wide-only')}
        <span class="zoom wide-only">${percent < 10 ? percent.toFixed(1) : Math.round(percent)}%</span>
        ${commandButton(editor, 'zoom-in', 'bare wide-only')}${commandButton(editor, 'fit')}${commandButton(editor, 'help', 'bare wide-only')}
      </div>
    </footer>`
  }

  private place(): string {
    const { cell, editor } = this
    const { level, layer, kit } = editor
    if (!cell || !layer || (level.bounds && !contains(level.bounds, cell.x, cell.y))) return ''
    const value = cellAt(level.cells, layer.id, cell.x, cell.y)
    const brush = kit.palette?.brushes.find((one) => one.value === value)
    const legend =
      layer.type === 'value' &&
      `${layer.legend.find((entry) => entry.value === (value | 0))?.name ?? ''} ${value | 0}`
    const what = brush
      ? local(brush.name)
      : legend || (value && `${tilesetAt(level, slotOf(value))?.name ?? '?'} ${tileIdOf(value)}`)
    return [t('row {y}, column {x}', { ...cell }), what].filter(Boolean).join(' · ')
  }
}
