import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { cellAt } from '../../shared/level/cells.ts'
import { tilesetAt } from '../../shared/level/level.ts'
import { contains, samePoint, type Point } from '../../shared/level/rect.ts'
import { slotOf, tileIdOf } from '../../shared/level/tile-cell.ts'
import { commandButton } from '../commands/commands.ts'
import { localized, t } from '../locales/language.ts'
import { MapElement } from '../state/map-element.ts'
import type { OpenMap } from '../state/open-map.ts'

@customElement('status-bar')
export class StatusBar extends MapElement<OpenMap> {
  @state({ hasChanged: (a: Point | undefined, b: Point | undefined) => !samePoint(a, b) }) private cell:
    Point | undefined

  override firstUpdated(): void {
    this.onDisconnect(
      this.map.pointed.on((cell) => (this.cell = cell)),
      this.map.camera.moved.on(() => this.requestUpdate()),
    )
  }

  override render() {
    const { map } = this
    const percent = map.camera.zoom * 100
    return html`<footer>
      <span class="place">${this.place()}</span>
      <p class="grow message" role="status">${map.view.message}</p>
      <div class="row tight">
        ${commandButton(map, 'grid')}${commandButton(map, 'zoom-out', 'bare wide-only')}
        <span class="zoom wide-only">${percent < 10 ? percent.toFixed(1) : Math.round(percent)}%</span>
        ${commandButton(map, 'zoom-in', 'bare wide-only')}${commandButton(map, 'fit')}${commandButton(map, 'help', 'bare wide-only')}
      </div>
    </footer>`
  }

  private place(): string {
    const { cell, map } = this
    const { level, layer, kit } = map
    if (!cell || !layer || (level.bounds && !contains(level.bounds, cell.x, cell.y))) return ''
    const value = cellAt(level.cells, layer.id, cell.x, cell.y)
    const brush = kit.palette?.brushes.find((one) => one.value === value)
    const legend =
      layer.type === 'value' &&
      `${layer.legend.find((entry) => entry.value === (value | 0))?.name ?? ''} ${value | 0}`
    const what = brush
      ? localized(brush.name)
      : legend || (value && `${tilesetAt(level, slotOf(value))?.name ?? '?'} ${tileIdOf(value)}`)
    return [t('row {y}, column {x}', { ...cell }), what].filter(Boolean).join(' · ')
  }
}
