import { equalityDeep } from 'lib0/function'
import { BORDERS } from '../drawing/cell-layer.ts'
import { FIELDS, rangeOf, type Field } from '../kits/strategy/fields.ts'
import { checkGrid, checkStrategy, fieldLayer } from '../kits/strategy/kit.ts'
import { startingLegend, strategyLevel } from '../kits/strategy/level.ts'
import { readRect } from '../level/cells.ts'
import { extentOf } from '../level/extent.ts'
import { movedTo } from '../geometry/moved.ts'
import { allLayers, type Layer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import { propertyValue } from '../level/properties.ts'
import { messages, UserError } from '../messages/message.ts'
import type { Exported, Imported, Reading, Writing } from './format.ts'
import type { Notes } from './notes.ts'
import { Output, stemOf } from './output.ts'
import { enforceDense, signed } from './rows.ts'
import { addScenarios } from './scenario.ts'

const { refuse } = messages({
  'strategy-short': {
    en: 'A strategy map starts with 10 bytes, and this has {found}.',
    zh: '战略地图的文件头有 10 字节，而这个文件只有 {found} 字节。',
  },
  'strategy-length': {
    en: 'A strategy map of {width}×{height} cells has {expected} bytes, and this has {found}.',
    zh: '{width}×{height} 的战略地图应有 {expected} 字节，而这个文件有 {found} 字节。',
  },
  'field-range': {
    en: '{field} is {value} at column {x}, row {y}, and must be from {min} to {max}.',
    zh: '第 {y} 行第 {x} 列的 {field} 是 {value}，必须在 {min} 到 {max} 之间。',
  },
})

const HEADER = 10
const CELL = 16
const offsetOf = (field: Field) => HEADER + (field === 'climateId' ? 15 : FIELDS.indexOf(field))

export async function read({ path, bytes, options }: Reading): Promise<Imported> {
  if (bytes.length < HEADER) throw refuse('strategy-short', { found: bytes.length })
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const [width, height] = [view.getInt32(2), view.getInt32(6)]
  const expected = HEADER + CELL * width * height
  if (width < 1 || height < 1 || bytes.length !== expected) {
    throw refuse('strategy-length', { width, height, expected, found: bytes.length })
  }
  enforce('side', Math.max(width, height))
  enforce('cells', width * height * FIELDS.length)
  const column = (field: Field, at = offsetOf(field)) =>
    new Int32Array(width * height).map((_, i) =>
      field === 'regionId' ? view.getInt32(at + i * CELL) : bytes[at + i * CELL]!,
    )
  const values = Object.fromEntries(FIELDS.map((field) => [field, column(field)]))
  const level = strategyLevel({
    name: stemOf(path),
    width,
    height,
    mapVersion: view.getUint16(0),
    language: options.language,
    values,
  })
  return { level, pictures: new Map(), notes: [], missing: [] }
}

/** A field's layer is written as its cells alone. What every strategy map starts with is no loss. */
function noteFieldLosses(field: Field, layer: Layer, notes: Notes): void {
  const legend = layer.type === 'value' ? layer.legend.map(({ value, name }) => [value, name]) : []
  const isStarting = (language: string) =>
    equalityDeep(
      legend,
      startingLegend(field, language).map(({ value, name }) => [value, name]),
    )
  if (legend.length && !['en', 'zh'].some(isStarting)) notes.lose('legends', field)
  if (layer.class) notes.lose('classes', layer.class)
  for (const { name } of layer.properties) if (name !== BORDERS) notes.lose('properties', `${field}.${name}`)
}

/** A strategy map's cells by field, in file order. It refuses what the file could not hold. */
export function fieldsOf(original: Level, output: Output) {
  const [problem] = [...checkStrategy(original), ...checkGrid(original)]
  if (problem) throw new UserError(problem)
  enforceDense(extentOf(original), FIELDS.length)
  const level = movedTo(original)
  const { width, height } = level.bounds
  const layers = FIELDS.map((field) => fieldLayer(level, field)!)
  const columns = FIELDS.map((field, n) => {
    const values = signed(readRect(level.cells, layers[n]!.id, level.bounds))
    const { min, max } = rangeOf(field)
    const i = values.findIndex((value) => value < min || value > max)
    if (i >= 0)
      throw refuse('field-range', {
        field,
        value: values[i]!,
        x: i % width,
        y: Math.floor(i / width),
        min,
        max,
      })
    return values
  })
  const scenarios = allLayers(level).filter((layer) => layer.type === 'object')
  const { notes } = output
  notes.loseAllBut(level, [...layers, ...scenarios], ['mapId', 'mapVersion'])
  notes.lose('tilesets', ...level.tilesets.map(({ name }) => name))
  if (level.class) notes.lose('classes', level.class)
  FIELDS.forEach((field, n) => noteFieldLosses(field, layers[n]!, notes))
  for (const { name, offsetX, offsetY } of [...layers, ...scenarios])
    if (offsetX || offsetY) notes.lose('look', name)
  const [mapId = 1, mapVersion = 1] = ['mapId', 'mapVersion'].map((name) => propertyValue(level, name))
  return { level, width, height, columns, scenarios, mapId, mapVersion: Number(mapVersion) }
}

export async function write(writing: Writing): Promise<Exported> {
  const output = new Output(writing)
  const map = fieldsOf(writing.level, output)
  const bytes = new Uint8Array(HEADER + CELL * map.width * map.height)
  const view = new DataView(bytes.buffer)
  view.setUint16(0, map.mapVersion)
  view.setInt32(2, map.width)
  view.setInt32(6, map.height)
  FIELDS.forEach((field, n) => {
    const at = offsetOf(field)
    map.columns[n]!.forEach((value, i) =>
      field === 'regionId' ? view.setInt32(at + i * CELL, value) : (bytes[at + i * CELL] = value),
    )
  })
  // Only scenarios carry it, and a map that is read without one gets 1.
  if (map.scenarios.length === 0 && map.mapId !== 1) output.notes.lose('properties', 'mapId')
  await addScenarios(map, output, writing.path)
  return output.finish([bytes])
}
