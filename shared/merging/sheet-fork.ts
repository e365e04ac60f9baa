import { stemOf, safeName } from '../formats/output.ts'
import { CellGrid } from '../level/cells.ts'
import { extentOf } from '../level/extent.ts'
import { cellLayers, type CellLayer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { UserError } from '../messages/message.ts'
import type { NewNames } from './align.ts'
import { eachDifference } from './difference.ts'
import { chunksOf } from './state.ts'
import type { Fork } from './merge.ts'
import { say } from './messages.ts'
import { pair } from './pair.ts'

/** Plain grids of numbers, as a CSV file or a workbook reads. They say nothing of a layer but its cells. */
export interface Sheets {
  /** At the base's origin. */
  level: Level
  path: string
  /** The layer that a person named for a lone sheet. */
  layer: string | undefined
  /** What the format calls the sheets of the base's layers, in order, where it has one for each. */
  sheetNames: string[]
}

/** A lone sheet is the layer that its name says, or the bottom one. If it is more like another, a person must say. */
function layerOfLone(sheet: CellLayer, { level, path, layer, sheetNames }: Sheets, base: Level): CellLayer {
  const layers = cellLayers(base)
  const stem = stemOf(path)
  const named =
    layer === undefined
      ? (layers[sheetNames.length > 1 ? sheetNames.indexOf(sheet.name) : -1] ??
        layers
          .filter(({ name }) => stem.endsWith(`_${safeName(name)}`))
          .sort((a, b) => b.name.length - a.name.length)[0])
      : layers.find(({ name }) => name === layer)
  if (named) return named
  const distances = layers.map(({ id }) => {
    const cells = new CellGrid(new Map([[id, chunksOf(level.cells, sheet.id)]]))
    let count = 0
    eachDifference(base.cells, cells, id, level.bounds, () => count++)
    return count
  })
  if (layer === undefined && layers[0] && distances.every((count) => count >= distances[0]!)) return layers[0]
  const choices = layers.map(({ name }) => name)
  throw new UserError({
    ...say('which-layer', { names: choices.join(', ') }),
    ask: { option: 'layer', choices },
  })
}

/** For each sheet, the layer that it was written from. One that was renamed is known by its position. */
function layersOf(sheets: Sheets, base: Level): Map<CellLayer, CellLayer> {
  const [grids, layers] = [cellLayers(sheets.level), cellLayers(base)]
  if (grids.length === 1) return new Map([[grids[0]!, layerOfLone(grids[0]!, sheets, base)]])
  const positionOf = (one: CellLayer) => Math.max(grids.indexOf(one), layers.indexOf(one))
  const nameOf = (one: CellLayer) => sheets.sheetNames[layers.indexOf(one)] ?? one.name
  const byName = pair(grids, layers, nameOf)
  return byName.size > 0 && grids.length === layers.length ? pair(grids, layers, nameOf, positionOf) : byName
}

/** Sheets change the cells of their layers and the map's size. A layer that has no sheet is not deleted. */
export function sheetFork(sheets: Sheets, base: Level, names: NewNames): Fork {
  const pairs = layersOf(sheets, base)
  const known = cellLayers(base).filter((layer) => [...pairs.values()].includes(layer))
  const idOf = (sheet: CellLayer) => pairs.get(sheet)?.id ?? names.id(sheet.id)
  const grids = cellLayers(sheets.level)
  const added = grids.filter((sheet) => !pairs.has(sheet)).map((sheet) => ({ ...sheet, id: idOf(sheet) }))
  const cells = new CellGrid(
    new Map(grids.map((sheet) => [idOf(sheet), chunksOf(sheets.level.cells, sheet.id)])),
  )
  return {
    base,
    theirBase: { ...base, bounds: extentOf(base), layers: known },
    theirs: { ...base, bounds: sheets.level.bounds, layers: [...known, ...added], cells },
  }
}
