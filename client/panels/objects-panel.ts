import { html, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { shapeOf } from '../../shared/drawing/object-shape.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { t } from '../locales/language.ts'
import type { Camera } from '../state/camera.ts'
import type { ToolContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import { reveal } from '../state/navigation.ts'
import { selectObjects } from '../tools/object-selection.ts'
import { valueOf } from '../ui/fields.ts'
import { when } from '../ui/view.ts'
import { section } from './section.ts'

const MOST_LISTED = 100
const SHAPES = {
  rectangle: 'Rectangle',
  ellipse: 'Ellipse',
  capsule: 'Capsule',
  point: 'Point',
  polygon: 'Polygon',
  polyline: 'Polyline',
  text: 'Text',
  tile: 'Tile',
} as const

/** The current layer's objects, top first, to search and select. */
@customElement('objects-panel')
export class ObjectsPanel extends MapElement<ToolContext & { camera: Camera }> {
  @state() private search = ''

  override render() {
    const { layer, view } = this.map
    if (layer?.type !== 'object') return nothing
    const wanted = this.search.trim().toLowerCase()
    const found = wanted
      ? layer.objects.filter((object) =>
          `#${object.number} ${object.name} ${object.class}`.toLowerCase().includes(wanted),
        )
      : layer.objects
    const row = (object: LevelObject) =>
      html`<button
        type="button"
        class="plain"
        aria-pressed=${view.objects.has(object.id)}
        @click=${(event: MouseEvent) => this.pick(object, event)}
      >
        <span class="grow"
          >${object.name || object.class || object.text?.text || t(SHAPES[object.shape])}</span
        ><small>${object.name ? object.class : ''} ${object.number && `#${object.number}`}</small>
      </button>`
    return section(
      t('Objects ({count})', { count: layer.objects.length }),
      html`<input
          type="search"
          aria-label=${t('Search objects')}
          placeholder=${t('Search')}
          @input=${(event: Event) => (this.search = valueOf(event))}
        />
        <div class="list short">${found.slice(-MOST_LISTED).toReversed().map(row)}</div>
        ${when(found.length > MOST_LISTED, () => html`<small>${t('{count} more. Search to find them.', { count: found.length - MOST_LISTED })}</small>`)}`,
    )
  }

  private pick(object: LevelObject, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
    const { map } = this
    const { x, y, width, height } = shapeOf(map.level, object).box
    selectObjects(map, [...(shiftKey || ctrlKey || metaKey ? map.view.objects : []), object.id])
    map.user.set({ tool: 'pick' })
    reveal(map, map.geometry.cellAt(x + width / 2, y + height / 2))
  }
}
