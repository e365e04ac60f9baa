import { html } from 'lit'
import { ArrowRight } from 'lucide'
import { eachPainted } from '../../shared/level/cells.ts'
import { cellLayers, type Layer } from '../../shared/level/layer.ts'
import { flagsOf, withoutFlags } from '../../shared/level/tile-cell.ts'
import { Area } from '../../shared/painting/area.ts'
import { t } from '../locales/language.ts'
import type { PictureContext, ToolContext } from '../state/contexts.ts'
import { changeUnlocked } from '../tools/all-layers.ts'
import { currentStamp } from '../tools/brush.ts'
import { stampObstacle } from '../tools/obstacles.ts'
import { openDialog } from '../ui/dialog.ts'
import { checkField } from '../ui/fields.ts'
import { button, icon, when } from '../ui/view.ts'
import { tileButton, tileImage } from '../widgets/tile-image.ts'

const MOST_OFFERED = 400

/** Replaces one of the tiles or values that the layer has with the one in hand. Tiles keep their flips. */
export function replace(map: ToolContext & PictureContext): Promise<unknown> {
  const { level, document } = map
  const { layer } = map.view
  const tiles = map.layer?.type === 'tile'
  const kindOf = (cell: number) => (tiles ? withoutFlags(cell) : cell)
  const used = new Set<number>()
  eachPainted(level, layer, (_x, _y, cell) => used.add(kindOf(cell)))
  const to = currentStamp(map).values[0]!
  let from: number | undefined
  let everyLayer = tiles
  const offer = (cell: number) =>
    tiles
      ? tileButton(map, cell, () => (from = cell), from === cell)
      : button(String(cell | 0), () => (from = cell), { pressed: from === cell })
  const body = () =>
    html`<p>${t('Choose what to replace. It becomes what you have in hand.')}</p>
      <div class="row">
        <div class="tiles grow">
          ${[...used]
            .sort((a, b) => a - b)
            .slice(0, MOST_OFFERED)
            .map(offer)}
        </div>
        ${icon(ArrowRight)}${tiles ? tileImage(map, to) : String(to | 0)}
      </div>
      ${when(tiles, () => checkField(t('In every layer'), everyLayer, (on) => (everyLayer = on)))}`
  function replaceIn({ id }: Layer): void {
    const areas = new Map<number, Area>()
    eachPainted(document.level, id, (x, y, cell) => {
      if (kindOf(cell) !== from) return
      const value = tiles && to ? (to ^ flagsOf(cell)) >>> 0 : to
      if (!areas.has(value)) areas.set(value, new Area())
      areas.get(value)!.add(x, y)
    })
    for (const [value, area] of areas) document.paintRuns(id, area.runs(value))
  }
  function run(): void {
    const obstacle = tiles && stampObstacle(map)
    if (obstacle) return map.view.say(obstacle)
    const layers = cellLayers(document.level).filter(({ id, type }) =>
      everyLayer ? type === 'tile' : id === layer,
    )
    changeUnlocked(map, layers, '', replaceIn)
  }
  return openDialog(t('Replace a tile everywhere…'), body, {
    action: { name: t('Replace'), run, disabled: () => from === undefined },
  })
}
