import { html, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { Pencil, Plus, X } from 'lucide'
import { colourFor, valueColours } from '../../shared/drawing/colours.ts'
import type { Palette } from '../../shared/kits/kit.ts'
import type { ValueLayer } from '../../shared/level/layer.ts'
import { tilesetAt } from '../../shared/level/level.ts'
import { INT32 } from '../../shared/level/properties.ts'
import { boxAround, type Rect } from '../../shared/level/rect.ts'
import { slotOf, tileCell, tileIdOf } from '../../shared/level/tile-cell.ts'
import { tileIdAt, tilePosition, type Tileset } from '../../shared/level/tileset.ts'
import { stampOf, type Stamp } from '../../shared/painting/stamp.ts'
import { patternsOf, POINTS } from '../../shared/painting/wang.ts'
import { localized, t } from '../locales/language.ts'
import type { ToolContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import type { TilesetContext } from '../tilesets/context.ts'
import { chooseBrush, currentTool } from '../tools/tools.ts'
import { colourAndName, numberField, select } from '../ui/fields.ts'
import { button, iconButton, when } from '../ui/view.ts'
import '../widgets/sheet-view.ts'
import { tileButton, tileImage } from '../widgets/tile-image.ts'
import { section } from './section.ts'

const toolAfterPick = (map: ToolContext, other: string) =>
  currentTool(map).keptOnPick ? map.user.tool : other

/** What to paint with: a kit's brushes, a value layer's legend, or a tileset and its terrains. */
@customElement('palette-panel')
export class PalettePanel extends MapElement<TilesetContext> {
  private editingLegend = false

  override render() {
    const { kit, layer, level, view, editable } = this.map
    if (kit.palette) return section(t('Brushes'), this.brushes(kit.palette))
    if (layer?.type === 'value') {
      const toggle = () => {
        this.editingLegend = !this.editingLegend
        this.requestUpdate()
      }
      return section(
        t('Legend'),
        this.legend(layer),
        iconButton(t('Edit the legend'), Pencil, toggle, { pressed: this.editingLegend }),
      )
    }
    if (layer?.type !== 'tile' && currentTool(this.map).id !== 'add-tile') return nothing
    const tileset = tilesetAt(level, view.slot)
    const add = async () => (await import('../tilesets/add-tileset.ts')).addTileset(this.map)
    const edit = async () => (await import('../tilesets/edit-tileset.ts')).editTileset(this.map)
    const content = tileset
      ? this.tiles(tileset)
      : html`<p class="quiet">${t('Add a tileset to start painting.')}</p>`
    return section(
      t('Tiles'),
      content,
      editable
        ? [
            iconButton(t('Edit the tileset'), Pencil, edit, { disabled: !tileset }),
            iconButton(t('Add a tileset'), Plus, add),
          ]
        : [],
    )
  }

  private brushes({ brushes, background }: Palette) {
    const { map } = this
    const { stamp, tool } = map.user
    return html`<div class="brushes" .style=${`--board:${background}`}>
      ${brushes.map(
        ({ value, name }, i) =>
          html`<button
            type="button"
            title="${localized(name)} (${i + 1})"
            aria-pressed=${(tool === 'eraser' ? 0 : stamp.values[0]) === value}
            @click=${() => chooseBrush(map, value)}
          >
            ${tileImage(map, value)}<span>${localized(name)}</span>
          </button>`,
      )}
    </div>`
  }

  private take(stamp: { stamp: Stamp } | { values: Stamp }): void {
    const { map } = this
    map.user.set({
      ...stamp,
      terrain: undefined,
      tool: map.layer?.type === 'object' ? 'add-tile' : toolAfterPick(map, 'stamp'),
    })
  }

  private legend(layer: ValueLayer) {
    const { legend, range } = layer
    const { document, user } = this.map
    const current = user.values.values[0]! | 0
    const save = (next: ValueLayer['legend']) =>
      document.edit(layer, { legend: next.toSorted((a, b) => a.value - b.value) })
    const change = (i: number, fields: object) => save(legend.with(i, { ...legend[i]!, ...fields }))
    const add = () =>
      save([
        ...legend,
        { value: current, name: t('Value {value}', { value: current }), colour: colourFor(current) },
      ])
    const entry = ({ value, name, colour }: ValueLayer['legend'][number], i: number) =>
      this.editingLegend
        ? html`<div class="row">
            ${colourAndName(t('Name'), { colour, name }, (fields) => change(i, fields))}
            <small>${value}</small
            >${iconButton(t('Remove {name}', { name }), X, () => save(legend.toSpliced(i, 1)))}
          </div>`
        : html`<button
            type="button"
            class="plain"
            aria-pressed=${value === current}
            @click=${() => this.take({ values: stampOf(value >>> 0) })}
          >
            <i class="swatch" .style=${`background:${colour}`}></i><span class="grow">${name}</span
            ><small>${value}</small>
          </button>`
    return html`<div class=${this.editingLegend ? 'list' : 'legend'}>${legend.map(entry)}</div>
      <div class="row">
        <i class="swatch" .style=${`background:${valueColours(layer)(current)}`}></i>
        ${numberField(t('Value'), current, (value) => this.take({ values: stampOf(value >>> 0) }), range ?? INT32)}
      </div>
      ${when(
        legend.every(({ value }) => value !== current),
        () => button(t('Name this value'), add, { icon: Plus, look: 'plain' }),
      )}`
  }

  private tiles(tileset: Tileset) {
    const { map } = this
    const { level, user, pictures, geometry, layer } = map
    const { slot, sheet } = tileset
    const { stamp, terrain } = user
    const pick = ({ detail: block }: CustomEvent<Rect>) => {
      const idAt = (i: number) =>
        tileIdAt(sheet!, block.x + (i % block.width), block.y + Math.floor(i / block.width))!
      this.take({
        stamp: {
          ...block,
          x: 0,
          y: 0,
          values: new Uint32Array(block.width * block.height).map((_, i) => tileCell(slot, idAt(i))),
        },
      })
    }
    const places =
      terrain || stamp.values.length > 4096
        ? []
        : [...stamp.values].map((cell) =>
            sheet && cell && slotOf(cell) === slot ? tilePosition(sheet, tileIdOf(cell)) : undefined,
          )
    const box = places.length && places.every((at) => at !== undefined) ? boxAround(places) : undefined
    const block =
      box && (box.width + 1) * (box.height + 1) === places.length
        ? { ...box, width: box.width + 1, height: box.height + 1 }
        : undefined
    const terrains = (layer?.type === 'tile' && geometry.square ? tileset.wangSets : []).flatMap((set) =>
      set.terrains.map(({ name, colour, tile }, i) => {
        const shown = tile ?? patternsOf(tileset, set).exact(POINTS.map(() => i + 1))?.tiles[0]?.id
        const take = () =>
          map.user.set({
            terrain: { slot, set: set.id, terrain: i + 1 },
            tool: toolAfterPick(map, 'terrain'),
          })
        const chosen = terrain?.slot === slot && terrain.set === set.id && terrain.terrain === i + 1
        return html`<button
          type="button"
          class="chip"
          title=${set.name}
          aria-pressed=${chosen}
          @click=${take}
        >
          ${shown === undefined ? html`<i class="swatch" .style=${`background:${colour}`}></i>` : tileImage(map, tileCell(slot, shown))}${name || i + 1}
        </button>`
      }),
    )
    const single = (cell: number) =>
      tileButton(map, cell, () => this.take({ stamp: stampOf(cell) }), stamp.values[0] === cell)
    return html`${when(level.tilesets.length > 1, () =>
      select(
        t('Tileset'),
        slot,
        level.tilesets.map((one) => [one.slot, one.name] as const),
        (next) => map.view.set({ slot: next }),
      ),
    )}
    ${
      sheet
        ? html`<sheet-view
            .tileset=${tileset}
            .art=${pictures.art}
            .artVersion=${pictures.version}
            .block=${block}
            @pick=${pick}
          ></sheet-view>`
        : html`<div class="tiles">${tileset.tiles.map(({ id }) => single(tileCell(slot, id)))}</div>`
    }
    ${when(terrains.length, () => html`<div class="row wrap" role="group" aria-label=${t('Terrains')}>${terrains}</div>`)}`
  }
}
