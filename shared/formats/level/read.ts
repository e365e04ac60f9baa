import * as z from 'zod/mini'
import { kits } from '../../kits/kits.ts'
import { boardLevel, type BoardFile } from '../../kits/starter.ts'
import { CellGrid } from '../../level/cells.ts'
import { layerFieldsSchema, type Layer } from '../../level/layer.ts'
import { makeLevel, picturesOf } from '../../level/level.ts'
import { enforce } from '../../level/limits.ts'
import type { Rect } from '../../level/rect.ts'
import type { Imported, Platform, Reading } from '../format.ts'
import { Input } from '../input.ts'
import { refuse } from '../messages.ts'
import { stemOf } from '../output.ts'
import { check, decodeText, parseJson } from '../text.ts'
import { contentsSchema, fileSchema, rowsSchema } from './schema.ts'

const boardSchema = z.object({
  name: z.optional(z.string()),
  kit: z.optional(z.string()),
  stage: z.optional(z.int()),
  cols: z.optional(z.int()),
  rows: z.optional(z.int()),
  map: rowsSchema.check(z.minLength(1)),
})

function checkRows(rows: unknown[][], { width, height }: Omit<Rect, 'x' | 'y'>, at: string): number[][] {
  if (rows.length !== height)
    throw refuse('row-count', { found: rows.length, expected: height }, { cell: at })
  rows.forEach((row, y) => {
    if (row.length !== width)
      throw refuse('ragged-row', { found: row.length, expected: width }, { cell: `${at}[${y}]` })
    const x = row.findIndex(
      (value) => typeof value !== 'number' || (value >>> 0 !== value && (value | 0) !== value),
    )
    if (x < 0) return
    const found = JSON.stringify(row[x]).slice(0, 40)
    throw refuse('bad-field', { expected: 'int32', found }, { cell: `${at}[${y}][${x}]` })
  })
  return rows as number[][]
}

export function readBoard(kitId: string | undefined, file: BoardFile, platform: Platform) {
  const kit = kits.find(
    ({ id, codeFile }) => codeFile && (kitId === undefined ? codeFile.assumed : id === kitId),
  )
  if (!kit) throw refuse('unknown-kit', { kit: kitId ?? '' })
  return boardLevel(kit, file, platform)
}

async function readOneLayer(json: object, { path, platform }: Reading, input: Input): Promise<Imported> {
  const { name = stemOf(path), kit, stage, cols, rows, map } = check(boardSchema, json, path)
  const size = { width: cols ?? Math.max(1, map[0]!.length), height: rows ?? map.length }
  const bundle = await readBoard(kit, { name, stage, rows: checkRows(map, size, 'map') }, platform)
  input.notes.lose(
    'fields',
    ...Object.keys(json).filter((key) => key !== 'version' && !(key in boardSchema.shape)),
  )
  return { ...input.finish(bundle.level), ...bundle }
}

async function readWhole(json: object, { path }: Reading, input: Input): Promise<Imported> {
  const { cols, rows, origin, pictures, ...file } = check(fileSchema, json, path)
  if ((cols === null) !== (rows === null))
    throw refuse('missing-field', {}, { cell: cols === null ? 'cols' : 'rows' })
  const bounds = cols === null || rows === null ? null : { ...origin, width: cols, height: rows }
  if (bounds) enforce('side', Math.max(bounds.width, bounds.height))
  const cells = new CellGrid()
  const ids = new Set<string>()
  const once = (id: string, cell: string) => {
    if (ids.has(id)) throw refuse('repeated-id', { id }, { cell })
    ids.add(id)
  }
  let layerCount = 0
  const readLayers = (list: unknown[], at: string, depth: number): Layer[] =>
    list.map((item, i) => {
      enforce('nesting', depth)
      enforce('layers', ++layerCount)
      const here = `${at}[${i}]`
      const fields = check(layerFieldsSchema, item, path, here)
      const { data, chunks, objects, layers } = check(contentsSchema, item, path, here)
      once(`layer ${fields.id}`, here)
      for (const { id } of objects) once(`object ${id}`, here)
      const blocks = chunks.map((chunk, n) => ({
        ...chunk,
        width: chunk.data[0]?.length ?? 0,
        height: chunk.data.length,
        at: `${here}.chunks[${n}]`,
      }))
      if (data)
        blocks.push({
          ...origin,
          width: data[0]?.length ?? 0,
          height: data.length,
          ...bounds,
          data,
          at: here,
        })
      for (const block of blocks) {
        checkRows(block.data, block, `${block.at}.data`).forEach((row, y) =>
          cells.writeRect(fields.id, { ...block, y: block.y + y, height: 1 }, row),
        )
      }
      if (fields.type === 'group')
        return { ...fields, layers: readLayers(layers, `${here}.layers`, depth + 1) }
      return fields.type === 'object' ? { ...fields, objects } : fields
    })
  for (const { slot } of file.tilesets) once(`slot ${slot}`, 'tilesets')
  const tilesets = file.tilesets.sort((a, b) => a.slot - b.slot)
  const level = makeLevel({ ...file, bounds, tilesets, layers: readLayers(file.layers, 'layers', 0), cells })
  for (const picture of picturesOf(level)) {
    if (!picture.hash) continue
    const { hash, width, height } = await input.picture(
      pictures[picture.hash] ?? picture.path,
      picture.width,
      picture.height,
    )
    Object.assign(picture, { hash, width, height })
  }
  return input.finish(level)
}

export async function read(reading: Reading): Promise<Imported> {
  const { path, bytes } = reading
  const json = parseJson(decodeText(bytes, path), path)
  if (typeof json !== 'object' || json === null) throw refuse('unknown-file')
  const version = 'version' in json ? Number(json.version) : 1
  const ours = 'cols' in json
  if (ours && version > 2) throw refuse('newer-file', { version })
  if (ours && version === 2) return readWhole({ ...json, version: '2.0' }, reading, new Input(reading))
  if (!('map' in json)) throw refuse('unknown-file')
  return readOneLayer(json, reading, new Input(reading))
}
