import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import { t } from '../locales/language.ts'
import { MapElement } from '../state/map-element.ts'
import type { OpenMap } from '../state/open-map.ts'
import { onObjects, selectedObjects } from '../tools/object-selection.ts'
import { button, when } from '../ui/view.ts'
import { cellForm, layerForm, mapForm, objectsForm } from './property-forms.ts'
import { section } from './section.ts'

/** The selected objects if there are any, and otherwise the layer, the map or a cell. */
@customElement('properties-panel')
export class PropertiesPanel extends MapElement<OpenMap> {
  @state() private tab: 'Layer' | 'Map' | 'Cell' = 'Layer'

  override render() {
    const { map, tab } = this
    const { layer, view } = map
    const objects = onObjects(map) ? selectedObjects(map) : []
    const isLocked = map.locks.holds(view.layer)
    const form = (key: unknown, content: unknown, locked = false) =>
      keyed(
        key,
        html`${when(locked, () => html`<p class="quiet">${t('This layer is locked.')}</p>`)}
          <fieldset class="form" ?disabled=${!map.editable || locked}>${content}</fieldset>`,
      )
    if (objects.length)
      return section(
        objects.length > 1 ? t('Objects ({count})', { count: objects.length }) : t('Object'),
        form(view.objects, objectsForm(map, objects), isLocked),
      )
    const tabs = (['Layer', 'Map', 'Cell'] as const).map((name) =>
      button(t(name), () => (this.tab = name), { pressed: tab === name }),
    )
    const content =
      tab === 'Cell'
        ? form(view.inspected, cellForm(map))
        : tab === 'Layer' && layer
          ? form(layer.id, layerForm(map, layer), isLocked)
          : form('', mapForm(map))
    return section(
      t('Properties'),
      html`<div class="tabs">${tabs}</div>
        ${content}`,
    )
  }
}
