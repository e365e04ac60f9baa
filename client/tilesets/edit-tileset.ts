import { html } from 'lit'
import { ImagePlus, ImageUp, Trash2 } from 'lucide'
import { tilesetAt } from '../../shared/level/level.ts'
import type { Point, Rect } from '../../shared/level/rect.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { makeSheet, makeTile, tileIdAt, type Sheet, type Tileset } from '../../shared/level/tileset.ts'
import { Area } from '../../shared/painting/area.ts'
import { t } from '../locales/language.ts'
import { confirm, openDialog, type Dialog } from '../ui/dialog.ts'
import { colourField, numberField, textField } from '../ui/fields.ts'
import { button, when } from '../ui/view.ts'
import { classAndPropertyFields } from '../widgets/property-fields.ts'
import '../widgets/sheet-view.ts'
import { tileButton } from '../widgets/tile-image.ts'
import { uploadPictures } from './add-tileset.ts'
import type { TilesetContext } from './context.ts'
import { changeTiles, nextTileId } from './new-tiles.ts'
import { TerrainTab } from './terrain-tab.ts'
import { tileTab } from './tile-tab.ts'

function settingsTab(map: TilesetContext, current: () => Tileset, close: () => void) {
  const tileset = current()
  const { slot, sheet } = tileset
  const update = (fields: Partial<Tileset>) => map.document.edit(tileset, fields)
  const recut = (cut: (sheet: Sheet) => Partial<Sheet>) =>
    changeTiles(map, tileset, (now) => {
      const old = now.sheet!
      // A tileset that was only a placeholder now has a picture of its own to be written.
      const wasPlaceholder = !old.picture.hash && !old.picture.path
      return {
        sheet: makeSheet(now, { ...old, ...cut(old) }, old),
        ...(wasPlaceholder && { source: undefined }),
      }
    })
  const replace = async () => {
    const [chosen] = await uploadPictures(map)
    if (chosen) await recut(({ picture: { colourKey } }) => ({ picture: { ...chosen, colourKey } }))
  }
  const addPictures = async () => {
    const pictures = await uploadPictures(map, true)
    await changeTiles(map, tileset, (now) => {
      const first = nextTileId(now)
      return { tiles: [...now.tiles, ...pictures.map((picture, i) => makeTile({ id: first + i, picture }))] }
    })
  }
  const remove = async () => {
    if (
      !(await confirm(
        t('Delete {name}', { name: tileset.name }),
        t('Its tiles vanish from the map. Undo brings them back.'),
        t('Delete'),
      ))
    )
      return
    close()
    map.document.removeTileset(slot)
  }
  return html`${textField(t('Name'), tileset.name, (name) => update({ name }))}
    ${numberField(t('Offset X'), tileset.offsetX, (offsetX) => update({ offsetX }))}
    ${numberField(t('Offset Y'), tileset.offsetY, (offsetY) => update({ offsetY }))}
    ${when(sheet, () => [
      numberField(t('Margin'), sheet!.margin, (margin) => recut(() => ({ margin })), { min: 0 }),
      numberField(t('Spacing'), sheet!.spacing, (spacing) => recut(() => ({ spacing })), { min: 0 }),
      colourField(t('Colour key'), sheet!.picture.colourKey, (colourKey) =>
        recut(({ picture }) => ({ picture: { ...picture, colourKey } })),
      ),
    ])}
    ${classAndPropertyFields(map, [tileset], (fields) => map.document.edit(current(), fields(current())))}
    <div class="row wrap">
      ${sheet ? button(t('Replace the picture'), replace, { icon: ImageUp }) : button(t('Add pictures'), addPictures, { icon: ImagePlus })}
      ${button(t('Delete'), remove, { icon: Trash2 })}
    </div>`
}

export async function editTileset(map: TilesetContext): Promise<void> {
  const { slot } = map.view
  let tileset = tilesetAt(map.level, slot)!
  let tab: 'Tiles' | 'Terrains' | 'Tileset' = 'Tiles'
  let block: Rect = { x: 0, y: 0, width: 1, height: 1 }
  let chosen = tileset.tiles.slice(0, 1).map(({ id }) => id)
  const current = () => (tileset = tilesetAt(map.level, slot) ?? tileset)
  const terrains = new TerrainTab(map, current)

  function body({ update, close }: Dialog<void>) {
    const { sheet } = current()
    const ids = sheet
      ? [...Area.ofRect(block).cells()]
          .sort((a, b) => a.y - b.y || a.x - b.x)
          .flatMap(({ x, y }) => tileIdAt(sheet, x, y) ?? [])
      : chosen
    const pick = ({ detail }: CustomEvent<Rect>) => {
      block = detail
      update()
    }
    const toggle = (id: number) => () =>
      (chosen = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id])
    const tabs = (['Tiles', 'Terrains', 'Tileset'] as const).filter((name) => sheet ?? name !== 'Terrains')
    const onTerrains = tab === 'Terrains'
    return html`<div class="split">
      <div>
        <div class="tabs">
          ${tabs.map((name) => button(t(name), () => (tab = name), { pressed: tab === name }))}
        </div>
        ${tab === 'Tiles' ? tileTab(map, current, ids) : onTerrains ? terrains.render(block) : settingsTab(map, current, close)}
      </div>
      ${
        sheet
          ? html`<sheet-view
              lines
              .tileset=${tileset}
              .art=${map.pictures.art}
              .artVersion=${map.pictures.version}
              .block=${block}
              .overlay=${onTerrains ? terrains.overlay() : []}
              ?touching=${onTerrains && terrains.correcting}
              @pick=${pick}
              @touch=${({ detail }: CustomEvent<Point>) => terrains.touch(detail)}
            ></sheet-view>`
          : html`<div class="tiles">
              ${tileset.tiles.map(({ id }) => tileButton(map, tileCell(slot, id), toggle(id), chosen.includes(id)))}
            </div>`
      }
    </div>`
  }
  await openDialog(tileset.name, body, { look: 'wide tall', follow: (update) => map.changed.on(update) })
}
