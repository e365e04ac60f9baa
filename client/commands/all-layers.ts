import { eachMissing } from '../../shared/kits/missing-tiles.ts'
import { eachPainted } from '../../shared/level/cells.ts'
import { allLayers, hasCells, type Layer } from '../../shared/level/layer.ts'
import { Area } from '../../shared/painting/area.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'

/** Changes each of some layers that is not locked, as one step. Then it says `done`, and which layers it left. */
export function changeUnlocked(
  editor: Editor,
  layers: readonly Layer[],
  done: string,
  change: (layer: Layer) => void,
): void {
  const { document, locks } = editor
  const left = layers.filter(({ id }) => locks.holds(id))
  document.history.step(() => layers.filter((layer) => !left.includes(layer)).forEach(change))
  const names = left.map(({ name }) => name).join(', ')
  editor.say(left.length ? t('Locked layers were left as they are: {names}.', { names }) : done)
}

const withContent = ({ document }: Editor): Layer[] =>
  allLayers(document.level).filter((layer) => hasCells(layer) || layer.type === 'object')

export function clear(editor: Editor): void {
  const { document, level, versions } = editor
  versions.keepBefore('clear')
  changeUnlocked(editor, withContent(editor), t('Map cleared.'), (layer) => {
    if (layer.type === 'object') return layer.objects.forEach(({ id }) => document.removeObject(id))
    const painted = new Area()
    eachPainted(level, layer.id, (x, y) => painted.add(x, y))
    document.paintRuns(layer.id, painted.runs(0))
  })
}

/** Erases the cells and deletes the objects whose tile is gone. */
export function eraseMissingTiles(editor: Editor): void {
  const { document, level } = editor
  changeUnlocked(editor, withContent(editor), '', (layer) => {
    const cells = new Area()
    eachMissing(level, layer, (_lack, { x, y }, object) =>
      object ? document.removeObject(object.id) : cells.add(x, y),
    )
    if (hasCells(layer)) document.paintRuns(layer.id, cells.runs(0))
  })
}
