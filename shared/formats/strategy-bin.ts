import { geometryOf } from '../geometry/orientations.ts'
import { FIELDS, rangeOf, type Field } from '../kits/strategy/fields.ts'
import { checkStrategy, fieldLayer } from '../kits/strategy/kit.ts'
import { strategyLevel } from '../kits/strategy/level.ts'
import { readRect } from '../level/cells.ts'
import { movedTo } from '../level/extent.ts'
import { allLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import { plainProperties, propertyValue } from '../level/properties.ts'
import { messages, UserError } from '../messages/message.ts'
import type { Exported, Imported, Reading, Writing } from './format.ts'
import { Output, stemOf } from './output.ts'
import { signed } from './rows.ts'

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

/** A strategy map's cells by field, in file order. It refuses what the file could not hold. */
export function fieldsOf(original: Level, output: Output) {
  const [problem] = checkStrategy(original)
  if (problem) throw new UserError(problem)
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
  output.notes.loseAllBut(level, [...layers, ...scenarios], ['mapId', 'mapVersion'])
  const [mapId = 1, mapVersion = 1] = ['mapId', 'mapVersion'].map((name) => propertyValue(level, name))
  return { level, width, height, columns, scenarios, mapId, mapVersion: Number(mapVersion) }
}

/** Each object layer is a scenario, in a file of its own. */
export async function addScenarios(
  { level, scenarios, mapId }: ReturnType<typeof fieldsOf>,
  output: Output,
  path: string,
) {
  const geometry = geometryOf(level)
  for (const { name, properties, objects } of scenarios) {
    const entries = objects.map((object) => {
      const cell = geometry.cellAt(
        object.x + object.width / 2,
        object.y + object.height / (object.tile ? -2 : 2),
      )
      const { number: id, name, class: kind } = object
      return { id, name, class: kind, ...cell, properties: plainProperties(object.properties) }
    })
    const scenario = { mapId, name, properties: plainProperties(properties), objects: entries }
    output.add(await output.beside(`${stemOf(path)}.${name}`, 'json'), [
      `${JSON.stringify(scenario, null, '\t')}\n`,
    ])
  }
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
  await addScenarios(map, output, writing.path)
  return output.finish([bytes])
}
