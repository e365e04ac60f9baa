import { html } from 'lit'
import { keyed } from 'lit/directives/keyed.js'
import { Film, X } from 'lucide'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { makeTile, tileArt, tileOf, type Tile, type Tileset } from '../../shared/level/tileset.ts'
import { t } from '../locales/language.ts'
import { numberField } from '../ui/fields.ts'
import { button, iconButton, when } from '../ui/view.ts'
import { classAndPropertyFields } from '../widgets/property-fields.ts'
import { tileImage } from '../widgets/tile-image.ts'
import './collision-editor.ts'
import type { ShapesChange } from './collision-editor.ts'
import type { TilesetContext } from './context.ts'

const FRAME_MILLISECONDS = 150

/** The properties, collision shapes and animation of the chosen tiles. A change goes to all of them. */
export function tileTab(map: TilesetContext, current: () => Tileset, ids: number[]) {
  const tileset = current()
  const tileIn = (seen: Tileset, id: number) => tileOf(seen, id) ?? makeTile({ id })
  const tiles = ids.map((id) => tileIn(tileset, id))
  const [first] = tiles
  if (!first) return html`<p class="quiet">${t('Choose a tile.')}</p>`
  const update = (fields: (tile: Tile) => Partial<Tile>, which = ids) => {
    const now = current()
    const changed = new Map(which.map((id) => [id, { ...tileIn(now, id), ...fields(tileIn(now, id)) }]))
    const all = [...now.tiles.filter(({ id }) => !changed.has(id)), ...changed.values()]
    map.document.edit(now, { tiles: all.sort((a, b) => a.id - b.id) })
  }
  const animate = (animation: Tile['animation']) => update(() => ({ animation }), [first.id])
  const frame = ({ tile, milliseconds }: Tile['animation'][number], i: number) =>
    html`<div class="row">
      ${tileImage(map, tileCell(tileset.slot, tile))}
      ${numberField(t('Milliseconds'), milliseconds, (value) => animate(first.animation.with(i, { tile, milliseconds: value })), { min: 1 })}
      ${iconButton(t('Remove this frame'), X, () => animate(first.animation.toSpliced(i, 1)))}
    </div>`
  const onShapes = ({ detail }: CustomEvent<ShapesChange>) =>
    update(({ collision }) => ({ collision: detail(collision) }))
  return html`${keyed(
    ids.join(),
    html`<h3>
        ${tiles.length > 1 ? t('Tiles: {count}', { count: tiles.length }) : t('Tile {id}', { id: first.id })}
      </h3>
      ${numberField(t('Probability'), first.probability, (probability) => update(() => ({ probability })), { min: 0, step: 'any' })}
      ${classAndPropertyFields(map, tiles, update)}
      <h3>${t('Collision shapes')}</h3>
      <collision-editor
        .map=${map}
        .cell=${tileCell(tileset.slot, first.id)}
        .size=${tileArt(tileset, first.id)?.rect ?? { width: 1, height: 1 }}
        .shapes=${first.collision}
        @shapes=${onShapes}
      ></collision-editor>
      <h3>${t('Animation')}</h3>
      ${first.animation.map(frame)}
      ${when(tiles.length === 1 && !first.animation.length, () => html`<p class="quiet">${t('Choose several tiles to make them the frames of the first.')}</p>`)}
      ${when(tiles.length > 1, () => button(t('Use these as frames'), () => animate(ids.map((tile) => ({ tile, milliseconds: FRAME_MILLISECONDS }))), { icon: Film }))}`,
  )}`
}
