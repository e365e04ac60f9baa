import { html, type TemplateResult } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import {
  ArrowDown,
  ArrowUp,
  CopyPlus,
  Eye,
  EyeOff,
  Folder,
  Grid2x2,
  Hash,
  Image,
  Lock,
  LockOpen,
  Shapes,
  Trash2,
} from 'lucide'
import { allLayers, findLayer, makeLayer, type Layer, type LayerType } from '../../shared/level/layer.ts'
import { t } from '../locales/language.ts'
import type { ToolContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import { selectObjects } from '../tools/object-selection.ts'
import { askText } from '../ui/fields.ts'
import { icon, iconButton, when } from '../ui/view.ts'
import { section } from './section.ts'

const KINDS = {
  tile: ['Tile layer', Grid2x2],
  value: ['Value layer', Hash],
  object: ['Object layer', Shapes],
  image: ['Image layer', Image],
  group: ['Group', Folder],
} as const

/** The tree of layers, top first. The eye and the lock are this person's own. */
@customElement('layers-panel')
export class LayersPanel extends MapElement<ToolContext> {
  @state() private target: { id: string; where: 'above' | 'below' | 'into' } | undefined
  private dragged = ''
  private shownWhilePicked = ''

  override render() {
    const { level, editable, layer, document } = this.map
    const adders = (Object.keys(KINDS) as LayerType[]).map((type) =>
      iconButton(t('Add: {kind}', { kind: t(KINDS[type][0]) }), KINDS[type][1], () => this.add(type)),
    )
    const { siblings, index, parent } = this.placeOf(layer?.id ?? '')
    const move = (by: number) => () => document.moveLayer(layer!.id, { parent, index: index + by })
    const duplicate = () =>
      this.map.view.set({
        layer: document.duplicateLayer(layer!.id, t('{name} copy', { name: layer!.name })),
      })
    const tools = html`<div class="row tight wrap">
      ${adders}<span class="grow"></span>
      ${iconButton(t('Move the layer up'), ArrowUp, move(1), { disabled: !layer || index === siblings.length - 1 })}
      ${iconButton(t('Move the layer down'), ArrowDown, move(-1), { disabled: index < 1 })}
      ${iconButton(t('Duplicate the layer'), CopyPlus, duplicate, { disabled: !layer })}
      ${iconButton(t('Delete the layer'), Trash2, () => document.removeLayer(layer!.id), { disabled: !layer })}
    </div>`
    return section(
      t('Layers'),
      html`<div class="layers">${this.rows(level.layers)}</div>
        ${when(editable, () => tools)}`,
    )
  }

  override firstUpdated(): void {
    const list = this.querySelector('.layers')!
    list.scrollTop =
      (list.querySelector('.grow[aria-pressed=true]')?.getBoundingClientRect().bottom ?? 0) -
      list.getBoundingClientRect().bottom
  }

  private placeOf(id: string) {
    const { level } = this.map
    const group = allLayers(level)
      .filter((layer) => layer.type === 'group')
      .find(({ layers }) => layers.some((inner) => inner.id === id))
    const siblings = (group ?? level).layers
    return { parent: group?.id ?? '', siblings, index: siblings.findIndex((layer) => layer.id === id) }
  }

  private add(type: LayerType): void {
    const { map } = this
    const count = allLayers(map.level).filter((layer) => layer.type === type).length
    const layer = makeLayer(type, {
      name: `${t(KINDS[type][0])} ${count + 1}`,
      ...(type === 'value' && { opacity: 0.7 }),
    })
    const { parent, index } = this.placeOf(map.view.layer)
    map.document.addLayer(layer, { parent, index: index + 1 })
    this.pick(layer)
  }

  /** A value layer that is chosen to be painted on is shown, and hidden again when it is left. */
  private pick(layer: Layer): void {
    const { map } = this
    const shown = new Map(map.view.shown)
    if (this.shownWhilePicked) shown.delete(this.shownWhilePicked)
    this.shownWhilePicked = layer.type === 'value' && !(shown.get(layer.id) ?? layer.visible) ? layer.id : ''
    if (this.shownWhilePicked) shown.set(layer.id, true)
    if (layer.id !== map.view.layer) selectObjects(map, [])
    map.view.set({ layer: layer.id, shown, message: '' })
  }

  private rows(layers: readonly Layer[]): TemplateResult {
    return html`<ul>
      ${layers.toReversed().map((layer) => html`<li>${this.row(layer)}${when(layer.type === 'group', () => this.rows(layer.type === 'group' ? layer.layers : []))}</li>`)}
    </ul>`
  }

  private row(layer: Layer) {
    const { map } = this
    const { view, document, editable } = map
    const { id, name, type } = layer
    const [shows, locked] = [map.view.shows(layer), map.locks.isChosen(id)]
    const show = () => map.view.set({ shown: new Map(view.shown).set(id, !shows) })
    const lock = () => map.locks.toggle(id)
    const rename = async () => {
      const next = editable && (await askText(t('Rename the layer'), t('Name'), name))
      if (next) document.updateLayer(id, { name: next })
    }
    const over = (event: DragEvent) => {
      const dragged = findLayer(map.level, this.dragged)
      if (!dragged || findLayer({ layers: [dragged] }, id)) return
      event.preventDefault()
      const { top, height } = (event.currentTarget as Element).getBoundingClientRect()
      const down = (event.clientY - top) / height
      this.target = {
        id,
        where: type === 'group' && Math.abs(down - 0.5) < 0.25 ? 'into' : down < 0.5 ? 'above' : 'below',
      }
    }
    return html`<div
      class="layer ${this.target?.id === id ? this.target.where : ''}"
      draggable=${editable}
      @dragstart=${() => (this.dragged = id)}
      @dragover=${over}
      @drop=${() => this.drop()}
      @dragend=${() => (this.target = undefined)}
      @dblclick=${(event: Event) => (event.target as Element).closest('.grow') && rename()}
    >
      <button
        type="button"
        class="plain grow"
        aria-pressed=${view.layer === id}
        @click=${() => this.pick(layer)}
      >
        ${icon(KINDS[type][1])}<span>${name || t('Untitled')}</span>
      </button>
      ${iconButton(t('Lock {name} for me', { name }), locked ? Lock : LockOpen, lock, { pressed: locked, look: 'faint' })}
      ${iconButton(t('Hide {name} for me', { name }), shows ? Eye : EyeOff, show, { pressed: !shows, look: 'faint' })}
    </div>`
  }

  private drop(): void {
    const { id, where } = this.target!
    const { parent, siblings } = this.placeOf(id)
    const index =
      siblings.filter((layer) => layer.id !== this.dragged).findIndex((layer) => layer.id === id) +
      Number(where === 'above')
    this.map.document.moveLayer(this.dragged, where === 'into' ? { parent: id } : { parent, index })
    this.target = undefined
  }
}
