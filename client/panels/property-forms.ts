import { html } from 'lit'
import { ImageUp } from 'lucide'
import type { PlainFields } from '../../shared/document/level-document.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { allLayers, cellLayers, findLayer, type Layer, type LayerFields } from '../../shared/level/layer.ts'
import { tilesetAt, type MapFields } from '../../shared/level/level.ts'
import { limits } from '../../shared/level/limits.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { INT32 } from '../../shared/level/properties.ts'
import { contains } from '../../shared/level/rect.ts'
import { slotOf, tileIdOf } from '../../shared/level/tile-cell.ts'
import { commandButton } from '../commands/commands.ts'
import { t } from '../locales/language.ts'
import type { OpenMap } from '../state/open-map.ts'
import { updateObjects, restack } from '../tools/object-selection.ts'
import {
  checkField,
  colourField,
  field,
  numberField,
  selectField,
  textArea,
  textField,
  valueOf,
} from '../ui/fields.ts'
import { button, when } from '../ui/view.ts'
import { classAndPropertyFields } from '../widgets/property-fields.ts'
import { tileImage } from '../widgets/tile-image.ts'

const ANY = { step: 'any' } as const

export function mapForm(map: OpenMap) {
  const { level, document } = map
  const { bounds, orientation } = level
  const update = (fields: PlainFields<MapFields>) => document.updateMap(fields)
  const size = { min: 1, max: limits.pictureSide }
  const grids = [
    ['orthogonal', t('Orthogonal')],
    ['isometric', t('Isometric')],
    ['staggered', t('Staggered')],
    ['hexagonal', t('Hexagonal')],
  ] as const
  const orders = [
    ['right-down', '→ ↓'],
    ['right-up', '→ ↑'],
    ['left-down', '← ↓'],
    ['left-up', '← ↑'],
  ] as const
  return html`<div class="field">
      <span>${bounds ? `${bounds.width} × ${bounds.height}` : t('Infinite')}</span
      >${commandButton(map, 'resize', '')}
    </div>
    ${selectField(t('Grid'), orientation, grids, (next) => update({ orientation: next, hexSide: level.hexSide || level.tileHeight >> 1 }))}
    ${numberField(t('Tile width'), level.tileWidth, (tileWidth) => update({ tileWidth }), size)}
    ${numberField(t('Tile height'), level.tileHeight, (tileHeight) => update({ tileHeight }), size)}
    ${when(!map.geometry.square, () => [
      selectField(
        t('Shifted lines'),
        level.staggerAxis,
        [
          ['y', t('Rows')],
          ['x', t('Columns')],
        ],
        (staggerAxis) => update({ staggerAxis }),
      ),
      selectField(
        t('Which of them'),
        level.staggerIndex,
        [
          ['odd', t('Odd')],
          ['even', t('Even')],
        ],
        (staggerIndex) => update({ staggerIndex }),
      ),
    ])}
    ${when(orientation === 'hexagonal', () => numberField(t('Side length'), level.hexSide, (hexSide) => update({ hexSide }), { ...size, min: 0 }))}
    ${when(orientation === 'orthogonal', () => selectField(t('Draw order'), level.renderOrder, orders, (renderOrder) => update({ renderOrder })))}
    ${colourField(t('Background'), level.background, (background) => update({ background }))}
    ${classAndPropertyFields(map, [level], (fields) => document.edit(map.level, fields(map.level)))}`
}

function kindFields(map: OpenMap, layer: Layer, update: (fields: PlainFields<LayerFields>) => void) {
  if (layer.type === 'object') {
    const orders = [
      ['topdown', t('By height')],
      ['index', t('As listed')],
    ] as const
    return [
      colourField(t('Colour'), layer.colour, (colour) => update({ colour })),
      selectField(t('Draw order'), layer.drawOrder, orders, (drawOrder) => update({ drawOrder })),
    ]
  }
  if (layer.type === 'value') {
    const range = layer.range ?? INT32
    return [
      numberField(
        t('Lowest value'),
        layer.range?.min,
        (min) => map.document.edit(layer, { range: { ...range, min } }),
        INT32,
      ),
      numberField(
        t('Highest value'),
        layer.range?.max,
        (max) => map.document.edit(layer, { range: { ...range, max } }),
        INT32,
      ),
    ]
  }
  if (layer.type !== 'image') return []
  const choose = async () => {
    const [picture] = await (await import('../tilesets/add-tileset.ts')).uploadPictures(map)
    if (picture) update({ picture })
  }
  return [
    button(layer.picture?.path ?? t('Choose a picture'), choose, { icon: ImageUp }),
    checkField(t('Repeat across'), layer.repeatX, (repeatX) => update({ repeatX })),
    checkField(t('Repeat down'), layer.repeatY, (repeatY) => update({ repeatY })),
  ]
}

export function layerForm(map: OpenMap, layer: Layer) {
  const { document } = map
  const update = (fields: PlainFields<LayerFields>) => document.updateLayer(layer.id, fields)
  const current = () => findLayer(map.level, layer.id) ?? layer
  const number = (label: string, key: 'offsetX' | 'offsetY' | 'parallaxX' | 'parallaxY') =>
    numberField(label, layer[key], (value) => update({ [key]: value }), ANY)
  const slider = html`<input
    type="range"
    min="0"
    max="1"
    step="0.05"
    .value=${String(layer.opacity)}
    @pointerdown=${() => document.history.begin()}
    @input=${(event: Event) => update({ opacity: Number(valueOf(event)) })}
    @pointerup=${() => document.history.end()}
  />`
  return html`${textField(t('Name'), layer.name, (name) => update({ name }))} ${field(t('Opacity'), slider)}
    ${kindFields(map, layer, update)}
    ${checkField(t('Visible in game'), layer.visible, (visible) => update({ visible }))}
    ${when(layer.type !== 'value', () => colourField(t('Tint'), layer.tint, (tint) => update({ tint })))}
    <div class="pairs">
      ${number(t('Offset X'), 'offsetX')}${number(t('Offset Y'), 'offsetY')}${number(t('Parallax X'), 'parallaxX')}${number(t('Parallax Y'), 'parallaxY')}
    </div>
    ${classAndPropertyFields(map, [layer], (fields) => document.edit(current(), fields(current())))}`
}

export function objectsForm(map: OpenMap, objects: LevelObject[]) {
  const { level, view } = map
  const update = (fields: Partial<LevelObject>) => updateObjects(map, () => fields)
  const common = <Key extends keyof LevelObject>(key: Key) =>
    objects.every((object) => object[key] === objects[0]![key]) ? objects[0]![key] : undefined
  const number = (label: string, key: 'x' | 'y' | 'width' | 'height' | 'rotation') =>
    numberField(label, common(key), (value) => update({ [key]: value }), ANY)
  const style = objects.length === 1 ? objects[0]!.text : undefined
  const restyle = (fields: Partial<typeof style>) => update({ text: { ...style!, ...fields } })
  const layers = allLayers(level)
    .filter(({ type }) => type === 'object')
    .map(({ id, name }) => [id, name] as const)
  const moveTo = (layer: string) => {
    restack(map, layer)
    map.view.set({ layer })
  }
  return html`${textField(t('Name'), common('name') ?? '', (name) => update({ name }))}
    <div class="pairs">
      ${number('X', 'x')}${number('Y', 'y')}
      ${when(
        objects.some(({ shape, points }) => shape !== 'point' && !points),
        () => [number(t('Width'), 'width'), number(t('Height'), 'height')],
      )}
      ${number(t('Rotation'), 'rotation')}
    </div>
    ${checkField(t('Visible in game'), common('visible') ?? false, (visible) => update({ visible }))}
    ${when(layers.length > 1, () => selectField(t('Layer'), view.layer, layers, moveTo))}
    ${when(style, () => [
      textArea(t('Text'), style!.text, (text) => restyle({ text })),
      numberField(t('Text size'), style!.pixelSize, (pixelSize) => restyle({ pixelSize }), { min: 1 }),
      colourField(t('Colour'), style!.colour, (colour = '#000000') => restyle({ colour })),
      checkField(t('Bold'), style!.bold, (bold) => restyle({ bold })),
      selectField(
        t('Align'),
        style!.alignX,
        [
          ['left', t('Left')],
          ['center', t('Centre')],
          ['right', t('Right')],
        ],
        (alignX) => restyle({ alignX }),
      ),
    ])}
    ${classAndPropertyFields(map, objects, (fields) => updateObjects(map, fields))}`
}

/** Every layer's value in the cell that was last pressed. */
export function cellForm(map: OpenMap) {
  const { level, view, document } = map
  const { x, y } = view.inspected ?? { x: NaN, y: NaN }
  if (!view.inspected || (level.bounds && !contains(level.bounds, x, y)))
    return html`<p class="quiet">${t('Right-click a cell to see all of its values.')}</p>`
  const rows = cellLayers(level).map((layer) => {
    const cell = cellAt(level.cells, layer.id, x, y)
    if (layer.type === 'value')
      return numberField(
        layer.name,
        cell | 0,
        (value) => document.paint(layer.id, [{ x, y, value }]),
        layer.range ?? INT32,
      )
    const name = cell ? `${tilesetAt(level, slotOf(cell))?.name ?? '?'} ${tileIdOf(cell)}` : t('Nothing')
    return html`<div class="field">
      <span>${layer.name}</span>
      <div class="row">${when(cell, () => html`${tileImage(map, cell)}`)}${name}</div>
    </div>`
  })
  return html`<h3>${t('row {y}, column {x}', { x, y })}</h3>
    ${rows}`
}
