import { html } from 'lit'
import { stemOf } from '../../shared/formats/output.ts'
import { enforce, limits } from '../../shared/level/limits.ts'
import type { Picture } from '../../shared/level/picture.ts'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { gridOf, makeSheet, makeTile, makeTileset, type Tileset } from '../../shared/level/tileset.ts'
import { stampOf } from '../../shared/painting/stamp.ts'
import { t } from '../locales/language.ts'
import { takeSlot } from '../rooms/api.ts'
import type { PictureContext } from '../state/contexts.ts'
import { onCells } from '../tools/brush.ts'
import { openDialog } from '../ui/dialog.ts'
import { checkField, colourField, numberField, textField } from '../ui/fields.ts'
import { pickFiles } from '../ui/files.ts'
import { withProgress } from '../ui/progress.ts'
import { when } from '../ui/view.ts'
import '../widgets/sheet-view.ts'
import type { TilesetContext } from './context.ts'
import { nextTileId } from './new-tiles.ts'

export async function uploadPictures({ pictures }: PictureContext, multiple = false): Promise<Picture[]> {
  const picked = await pickFiles({ accept: 'image/png,image/jpeg,image/gif,image/webp,image/bmp', multiple })
  picked.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }))
  return withProgress(t('Uploading…'), async (signal) => {
    const uploaded: Picture[] = []
    for (const { path, file } of picked) {
      signal.throwIfAborted()
      uploaded.push(await pictures.upload(path, file))
    }
    return uploaded
  })
}

/** One picture is cut into tiles, with a preview. Several are a collection. */
export async function addTileset(map: TilesetContext): Promise<void> {
  const { level, document } = map
  const pictures = await uploadPictures(map, true)
  const [first] = pictures
  if (!first) return
  await map.pictures.load([first])
  const form = {
    name: stemOf(first.path),
    tileWidth: level.tileWidth,
    tileHeight: level.tileHeight,
    margin: 0,
    spacing: 0,
    colourKey: first.colourKey,
  }
  let collection = pictures.length > 1
  let [made, madeFrom] = [] as [Tileset?, string?]
  function build(): Tileset {
    if (made && madeFrom === JSON.stringify([form, collection])) return made
    madeFrom = JSON.stringify([form, collection])
    const { name, margin, spacing, colourKey } = form
    const largest = (side: 'width' | 'height') => Math.max(...pictures.map((picture) => picture[side]))
    const tiles = pictures.map((picture, id) => makeTile({ id, picture }))
    return (made = collection
      ? makeTileset({ slot: 0, name, tileWidth: largest('width'), tileHeight: largest('height'), tiles })
      : makeTileset({
          slot: 0,
          ...form,
          sheet: makeSheet(form, { picture: { ...first!, colourKey }, margin, spacing }),
        }))
  }
  const count = () =>
    collection ? pictures.length : Object.values(gridOf(form, build().sheet!)).reduce((a, b) => a * b)
  const pixels = (label: string, key: 'tileWidth' | 'tileHeight' | 'margin' | 'spacing', min: number) =>
    numberField(label, form[key], (value) => (form[key] = value), {
      min,
      max: limits.pictureSide,
      live: true,
    })
  const body = () =>
    html`<div class="split">
      <div>
        ${textField(t('Name'), form.name, (name) => (form.name = name), true)}
        ${when(pictures.length === 1, () => checkField(t('One whole tile'), collection, (on) => (collection = on)))}
        ${when(!collection, () => [
          pixels(t('Tile width'), 'tileWidth', 1),
          pixels(t('Tile height'), 'tileHeight', 1),
          pixels(t('Margin'), 'margin', 0),
          pixels(t('Spacing'), 'spacing', 0),
          colourField(t('Colour key'), form.colourKey, (colour) => (form.colourKey = colour)),
        ])}
        <p class="quiet">${t('Tiles: {count}', { count: count() })}</p>
      </div>
      ${when(!collection, () => html`<sheet-view lines .tileset=${build()} .art=${map.pictures.art}></sheet-view>`)}
    </div>`
  async function run() {
    enforce('tiles', nextTileId(build()))
    const slot = await takeSlot(map.connection)
    document.addTileset({ ...build(), slot })
    map.view.set({ slot })
    map.user.set({
      stamp: stampOf(tileCell(slot, 0)),
      terrain: undefined,
      tool: onCells(map) ? 'stamp' : 'add-tile',
    })
  }
  await openDialog(t('Add a tileset'), body, {
    look: collection ? '' : 'wide',
    action: { name: t('Add'), run, disabled: () => count() === 0 },
  })
}
