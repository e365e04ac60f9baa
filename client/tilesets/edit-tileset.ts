import { html } from 'lit'
import { ImagePlus, ImageUp, Trash2 } from 'lucide'
import { tilesetAt } from '../../shared/level/level.ts'
import type { Point, Rect } from '../../shared/level/rect.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { makeSheet, makeTile, tileIdAt, type Sheet, type Tileset } from '../../shared/level/tileset.ts'
import { Area } from '../../shared/painting/area.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { annotationFields } from '../panels/annotations.ts'
import { confirm, openDialog, type Dialog } from '../ui/dialog.ts'
import { colourField, numberField, textField } from '../ui/fields.ts'
import { button, when } from '../ui/view.ts'
import { uploadPictures } from './add-tileset.ts'
import { changeTiles, nextTileId } from './new-tiles.ts'
import './sheet-view.ts'
import { TerrainTab } from './terrain-tab.ts'
import { tileButton } from './tile-image.ts'
import { tileTab } from './tile-tab.ts'

function settingsTab(editor: Editor, current: () => Tileset, close: () => void) {
  const tileset = current()
  const { slot, sheet } = tileset
  const update = (fields: Partial<Tileset>) => editor.document.edit(tileset, fields)
  const recut = (cut: (sheet: Sheet) => Partial<Sheet>) =>
    changeTiles(editor, tileset, (now) => {
      const old = now.sheet!
      // A tileset that was only a placeholder now has a picture of its own to be written.
      const wasPlaceholder = !old.picture.hash && !old.picture.path
      return {
        sheet: makeSheet(now, { ...old, ...cut(old) }, old),
        ...(wasPlaceholder && { source: undefined }),
      }
    })
  const replace = async () => {
    const [chosen] = await uploadPictures(editor)
    if (chosen) await recut(({ picture: { colourKey } }) => ({ picture: { ...chosen, colourKey } }))
  }
  const addPictures = async () => {
    const pictures = await uploadPictures(editor, true)
    await changeTiles(editor, tileset, (now) => {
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
    editor.document.removeTileset(slot)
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
    ${annotationFields(editor, [tileset], (fields) => editor.document.edit(current(), fields(current())))}
    <div class="row wrap">
      ${sheet ? button(t('Replace the picture'), replace, { icon: ImageUp }) : button(t('Add pictures'), addPictures, { icon: ImagePlus })}
      ${button(t('Delete'), remove, { icon: Trash2 })}
    </div>`
}

export async function editTileset(editor: Editor): Promise<void> {
  const { slot } = editor.choices
  let tileset = tilesetAt(editor.level, slot)!
  let tab: 'Tiles' | 'Terrains' | 'Tileset' = 'Tiles'
  let block: Rect = { x: 0, y: 0, width: 1, height: 1 }
  let chosen = tileset.tiles.slice(0, 1).map(({ id }) => id)
  const current = () => (tileset = tilesetAt(editor.level, slot) ?? tileset)
  const terrains = new TerrainTab(editor, current)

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
        ${tab === 'Tiles' ? tileTab(editor, current, ids) : onTerrains ? terrains.render(block) : settingsTab(editor, current, close)}
      </div>
      ${
        sheet
          ? html`<sheet-view
              lines
              .tileset=${tileset}
              .art=${editor.art}
              .artVersion=${editor.artVersion}
              .block=${block}
              .overlay=${onTerrains ? terrains.overlay() : []}
              ?touching=${onTerrains && terrains.correcting}
              @pick=${pick}
              @touch=${({ detail }: CustomEvent<Point>) => terrains.touch(detail)}
            ></sheet-view>`
          : html`<div class="tiles">
              ${tileset.tiles.map(({ id }) => tileButton(editor, tileCell(slot, id), toggle(id), chosen.includes(id)))}
            </div>`
      }
    </div>`
  }
  await openDialog(tileset.name, body, { look: 'wide tall', follow: (update) => editor.changed.on(update) })
}
