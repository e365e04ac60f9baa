import { eachMissing } from '../../shared/kits/missing-tiles.ts'
import { eachPainted } from '../../shared/level/cells.ts'
import { allLayers, hasCells, type Layer } from '../../shared/level/layer.ts'
import { Area } from '../../shared/painting/area.ts'
import { t } from '../locales/language.ts'
import type { RoomContext, ToolContext } from '../state/contexts.ts'

/** Changes each of some layers that is not locked, as one step. Then it says `done`, and which layers it left. */
export function changeUnlocked(
  map: ToolContext,
  layers: readonly Layer[],
  done: string,
  change: (layer: Layer) => void,
): void {
  const { document, locks } = map
  const left = layers.filter(({ id }) => locks.holds(id))
  document.history.step(() => layers.filter((layer) => !left.includes(layer)).forEach(change))
  const names = left.map(({ name }) => name).join(', ')
  map.view.say(left.length ? t('Locked layers were left as they are: {names}.', { names }) : done)
}

const withContent = ({ document }: ToolContext): Layer[] =>
  allLayers(document.level).filter((layer) => hasCells(layer) || layer.type === 'object')

export function clear(map: ToolContext & Pick<RoomContext, 'versions'>): void {
  const { document, level, versions } = map
  versions.keepBefore('clear')
  changeUnlocked(map, withContent(map), t('Map cleared.'), (layer) => {
    if (layer.type === 'object') return layer.objects.forEach(({ id }) => document.removeObject(id))
    const painted = new Area()
    eachPainted(level, layer.id, (x, y) => painted.add(x, y))
    document.paintRuns(layer.id, painted.runs(0))
  })
}

/** Erases the cells and deletes the objects whose tile is gone. */
export function eraseMissingTiles(map: ToolContext): void {
  const { document, level } = map
  changeUnlocked(map, withContent(map), '', (layer) => {
    const cells = new Area()
    eachMissing(level, layer, (_lack, { x, y }, object) =>
      object ? document.removeObject(object.id) : cells.add(x, y),
    )
    if (hasCells(layer)) document.paintRuns(layer.id, cells.runs(0))
  })
}
