import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import { EditorView } from '../editor/editor-view.ts'
import { t } from '../locales/language.ts'
import { onObjects, selectedObjects } from '../tools/object-selection.ts'
import { button, when } from '../ui/view.ts'
import { cellForm, layerForm, mapForm, objectsForm } from './property-forms.ts'
import { section } from './section.ts'

/** The selected objects if there are any, and otherwise the layer, the map or a cell. */
@customElement('properties-panel')
export class PropertiesPanel extends EditorView {
  @state() private tab: 'Layer' | 'Map' | 'Cell' = 'Layer'

  override render() {
    const { editor, tab } = this
    const { layer, choices } = editor
    const objects = onObjects(editor) ? selectedObjects(editor) : []
    const isLocked = editor.locks.holds(choices.layer)
    const form = (key: unknown, content: unknown, locked = false) =>
      keyed(
        key,
        html`${when(locked, () => html`<p class="quiet">${t('This layer is locked.')}</p>`)}
          <fieldset class="form" ?disabled=${!editor.editable || locked}>${content}</fieldset>`,
      )
    if (objects.length)
      return section(
        objects.length > 1 ? t('Objects ({count})', { count: objects.length }) : t('Object'),
        form(choices.objects, objectsForm(editor, objects), isLocked),
      )
    const tabs = (['Layer', 'Map', 'Cell'] as const).map((name) =>
      button(t(name), () => (this.tab = name), { pressed: tab === name }),
    )
    const content =
      tab === 'Cell'
        ? form(choices.inspected, cellForm(editor))
        : tab === 'Layer' && layer
          ? form(layer.id, layerForm(editor, layer), isLocked)
          : form('', mapForm(editor))
    return section(
      t('Properties'),
      html`<div class="tabs">${tabs}</div>
        ${content}`,
    )
  }
}
