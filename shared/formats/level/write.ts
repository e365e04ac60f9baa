import { kitOf } from '../../kits/kits.ts'
import { chunkRect, readRect } from '../../level/cells.ts'
import { cellLayers, layerFieldsSchema, type CellLayer, type Layer } from '../../level/layer.ts'
import { mapFieldsSchema, picturesOf, type Level } from '../../level/level.ts'
import { limits } from '../../level/limits.ts'
import { propertyValue } from '../../level/properties.ts'
import { intersect, type Rect } from '../../level/rect.ts'
import { messages } from '../../messages/message.ts'
import type { Exported, OutputFile, Writing } from '../format.ts'
import { Output, pathFrom } from '../output.ts'
import { eachRow, signed, numbersText } from '../rows.ts'

const { say } = messages({
  'in-chunks': {
    en: 'The layers have more than {most} cells together, so each has "chunks" in place of "data".',
    zh: '所有图层合计超过 {most} 格，因此每个图层用 "chunks" 代替 "data"。',
  },
})

/** Rows of cells, read while the file is written. */
class Rows {
  constructor(
    readonly level: Level,
    readonly layer: CellLayer,
    readonly rect: Rect,
    readonly spaced = false,
  ) {}
}

/** The lists whose entries take a line each. */
const LINE_EACH = new Set(['objects', 'properties', 'tiles', 'legend', 'terrains'])
const ONE_LINE = new Set(['source', 'origin', 'picture', 'grids', 'range', 'nextNumbers'])

function* json(value: unknown, indent = '', name = ''): Generator<string | Uint8Array> {
  const inner = `${indent}\t`
  if (value instanceof Rows) {
    let before = '['
    for (const row of eachRow(value.level.cells, value.layer.id, value.rect)) {
      yield `${before}\n${inner}[`
      yield numbersText(value.spaced || value.layer.type === 'value' ? signed(row) : row, value.spaced)
      before = '],'
    }
    return yield `]\n${indent}]`
  }
  const entries =
    typeof value === 'object' && value ? Object.entries(value).filter(([, item]) => item !== undefined) : []
  if (entries.length === 0 || ONE_LINE.has(name)) return yield JSON.stringify(value)
  const list = Array.isArray(value)
  for (const [i, [key, item]] of entries.entries()) {
    yield `${i ? ',' : list ? '[' : '{'}\n${inner}${list ? '' : `${JSON.stringify(key)}: `}`
    yield* LINE_EACH.has(name) ? [JSON.stringify(item)] : json(item, inner, key)
  }
  yield `\n${indent}${list ? ']' : '}'}`
}

function* file(value: object): OutputFile['data'] {
  yield* json(value)
  yield '\n'
}

/** A bounded map whose layers, listed whole, would pass the limit on cells. Only what is painted is written. */
const isTooLargeWhole = (level: Level): boolean =>
  !!level.bounds && level.bounds.width * level.bounds.height * cellLayers(level).length > limits.denseCells

function layerEntry(level: Level, layer: Layer): object {
  const fields = layerFieldsSchema.parse(layer)
  if (layer.type === 'group')
    return { ...fields, layers: layer.layers.map((inner) => layerEntry(level, inner)) }
  if (layer.type === 'object') return { ...fields, objects: layer.objects }
  if (layer.type === 'image') return fields
  if (level.bounds && !isTooLargeWhole(level))
    return { ...fields, data: new Rows(level, layer, level.bounds) }
  const chunks = [...level.cells.keys(layer.id)]
    .sort((a, b) => a - b)
    .flatMap((key) => intersect(chunkRect(key), level.bounds ?? chunkRect(key)) ?? [])
    .filter((rect) => readRect(level.cells, layer.id, rect).some(Boolean))
  return {
    ...fields,
    chunks: chunks.map((rect) => ({ x: rect.x, y: rect.y, data: new Rows(level, layer, rect) })),
  }
}

/** The text of a level file. `pictures` gives each picture's path from it, by hash. */
export function levelText(
  level: Level,
  pictures: Record<string, string>,
  version?: string,
): OutputFile['data'] {
  const { name, bounds, ...fields } = mapFieldsSchema.parse(level)
  const size = { cols: bounds?.width ?? null, rows: bounds?.height ?? null }
  const layer = boardLayer(level, version)
  if (layer && bounds) {
    const kit = kitOf(level).codeFile?.assumed ? undefined : level.kit
    const stage = propertyValue(level, 'stage')
    return file({ name, version: '1.0', kit, stage, ...size, map: new Rows(level, layer, bounds, true) })
  }
  const origin = bounds ? { x: bounds.x, y: bounds.y } : undefined
  const layers = level.layers.map((top) => layerEntry(level, top))
  return file({
    name,
    version: '2.0',
    ...size,
    origin,
    ...fields,
    pictures,
    tilesets: level.tilesets,
    layers,
  })
}

/** The one layer of a level that version 1.0 can hold. */
function boardLayer(level: Level, version?: string): CellLayer | undefined {
  const [layer, other] = level.layers
  return kitOf(level).codeFile && level.bounds && layer?.type === 'tile' && !other && Number(version) !== 2
    ? layer
    : undefined
}

/** The pictures that go beside a level file. */
export const picturesBeside = (level: Level, version?: string) =>
  boardLayer(level, version) ? [] : picturesOf(level).filter(({ hash }) => hash)

export async function write(writing: Writing): Promise<Exported> {
  const { level, path, options } = writing
  const output = new Output(writing)
  const pictures: Record<string, string> = {}
  for (const picture of picturesBeside(level, options.version)) {
    pictures[picture.hash!] ??= pathFrom(path, await output.picture(picture))
  }
  if (boardLayer(level, options.version)) output.notes.loseAllBut(level, level.layers, ['stage'])
  if (isTooLargeWhole(level))
    output.notes.add(say('in-chunks', { most: limits.denseCells.toLocaleString('en') }))
  return output.finish(levelText(level, pictures, options.version))
}
