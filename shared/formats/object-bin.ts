import CRC32 from 'crc-32'
import * as encoding from 'lib0/encoding'
import { normalize } from 'pathe'
import { shapeOf } from '../drawing/object-shape.ts'
import { geometryOf } from '../geometry/orientations.ts'
import { swapsStagger } from '../geometry/stagger.ts'
import { CellGrid } from '../level/cells.ts'
import { extentOf } from '../level/extent.ts'
import { movedTo } from '../geometry/moved.ts'
import { allLayers, makeLayer, type Layer } from '../level/layer.ts'
import { makeLevel, tilesetAt, type Level } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import type { LevelObject } from '../level/object.ts'
import { contains } from '../level/rect.ts'
import { flagsOf, slotOf, tileCell, tileIdOf, withoutFlags } from '../level/tile-cell.ts'
import { makeTileset, tileOf } from '../level/tileset.ts'
import { messages, namer } from '../messages/message.ts'
import type { Exported, Imported, Reading, Writing } from './format.ts'
import { Input } from './input.ts'
import type { Notes } from './notes.ts'
import { Output, stemOf } from './output.ts'
import { eachRow, enforceDense } from './rows.ts'
import { decodeText } from './text.ts'

const { refuse } = messages({
  'list-short': {
    en: 'As an object list, it ends too soon, in {part}.',
    zh: '作为对象列表，文件在 {part} 处提前结束。',
  },
  'list-size': {
    en: 'As an object list, its size would be {width}×{height}.',
    zh: '作为对象列表，它的尺寸将是 {width}×{height}。',
  },
  'list-count': {
    en: 'As an object list, it declares {declared} for its objects, and {found} bytes follow.',
    zh: '作为对象列表，它声明的对象数量是 {declared}，而后面有 {found} 字节。',
  },
  'list-crc': {
    en: 'As an object list, its CRC should be {expected} and is {found}: the file is damaged.',
    zh: '作为对象列表，CRC 应为 {expected}，实际是 {found}：文件已损坏。',
  },
  'list-object': {
    en: 'Object {index} is at ({x}, {y}) with name {name}, which is outside the map or the table of names.',
    zh: '第 {index} 个对象位于 ({x}, {y})，名称编号 {name}，超出了地图或名称表。',
  },
})

const OBJECT = 12
const TILE = { tileWidth: 64, tileHeight: 32 }
const crcOf = (bytes: Uint8Array) => CRC32.buf(bytes.subarray(4)) >>> 0

export async function read(reading: Reading): Promise<Imported> {
  const { path, bytes } = reading
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let at = 0
  const skip = (length: number, part: string) => {
    if (length < 0 || at + length > bytes.length) throw refuse('list-short', { part })
    return (at += length) - length
  }
  const int = (part: string) => view.getInt32(skip(4, part))
  const [crc, width, height, nameCount] = [int('crc') >>> 0, int('width'), int('height'), int('nameCount')]
  if (width < 1 || height < 1) throw refuse('list-size', { width, height })
  const names: string[] = []
  for (let i = 0; i < nameCount; i++) {
    enforce('tiles', i + 1)
    names.push(decodeText(bytes.subarray(skip(int('names'), 'names'), at), path))
  }
  const declared = int('cellBytes')
  const found = bytes.length - at
  if (found % OBJECT || (declared !== found && declared * OBJECT !== found))
    throw refuse('list-count', { declared, found })
  if (crc && crc !== crcOf(bytes))
    throw refuse('list-crc', { expected: crcOf(bytes).toString(16), found: crc.toString(16) })
  enforce('side', Math.max(width, height))

  const cells = new CellGrid()
  const depths = new Uint16Array(width * height)
  let deepest = 1
  for (let index = 0; at < bytes.length; index++) {
    const [x, y, name] = [int('x'), int('y'), int('nameIndex')]
    if (x < 0 || y < 0 || x >= width || y >= height || !(name in names))
      throw refuse('list-object', { index, x, y, name })
    const depth = ++depths[y * width + x]!
    enforce('layers', (deepest = Math.max(deepest, depth)))
    cells.set(`depth-${depth}`, x, y, tileCell(0, name))
  }
  const input = new Input(reading)
  const tiles = []
  for (const [id, name] of names.entries()) {
    const picture = await input.picture(name.replace(/\.ani$/, '.png'), TILE.tileWidth, TILE.tileHeight)
    tiles.push({ id, picture, source: { 'object-bin': name } })
  }
  const level = makeLevel({
    name: stemOf(path),
    orientation: 'isometric',
    ...TILE,
    bounds: { x: 0, y: 0, width, height },
    tilesets: [makeTileset({ slot: 0, name: 'Objects', ...TILE, tiles })],
    layers: Array.from({ length: deepest }, (_, i) =>
      makeLayer('tile', {
        id: `depth-${i + 1}`,
        name: `${namer(reading.options.language)('Depth', '层')} ${i + 1}`,
      }),
    ),
    cells,
  })
  return input.finish(level)
}

function nameOf(level: Level, cell: number): string | undefined {
  const tileset = tilesetAt(level, slotOf(cell))
  const tile = tileset && tileOf(tileset, tileIdOf(cell))
  const remembered = tile?.source?.['object-bin']
  if (typeof remembered === 'string') return remembered
  const ending = tile?.animation.length ? '.ani' : '.png'
  if (tileset?.sheet) return `${tileset.name}/${tileIdOf(cell)}${ending}`
  return tile?.picture && normalize(tile.picture.path).replace(/^(\.\.\/|\/)+|\.\w+$/g, '') + ending
}

function noteAnnotations(part: Layer | LevelObject, notes: Notes): void {
  if (part.class) notes.lose('classes', part.class)
  notes.lose('properties', ...part.properties.map(({ name }) => name))
}

export async function write(writing: Writing): Promise<Exported> {
  const level = movedTo(writing.level)
  const { width, height } = level.bounds
  const output = new Output(writing)
  const geometry = geometryOf(level)
  const layers = allLayers(level).filter((layer) => layer.type === 'tile' || layer.type === 'object')
  enforceDense(level.bounds, layers.length)
  output.notes.loseAllBut(level, layers)
  if (swapsStagger(writing.level, extentOf(writing.level))) output.notes.lose('stagger', level.name)
  const sources = layers.map((layer) => {
    const { name, opacity, tint, offsetX, offsetY, parallaxX, parallaxY } = layer
    if (opacity < 1 || tint || offsetX || offsetY || parallaxX !== 1 || parallaxY !== 1)
      output.notes.lose('look', name)
    noteAnnotations(layer, output.notes)
    const placed = new Map<number, number[]>()
    for (const object of layer.type === 'object' ? layer.objects : []) {
      const { box } = shapeOf(level, object)
      const { x, y } = geometry.cellAt(box.x + box.width / 2, box.y + box.height - geometry.height / 2)
      noteAnnotations(object, output.notes)
      if (!object.tile) output.notes.lose('objects', name)
      else if (!contains(level.bounds, x, y)) output.notes.lose('outside', object.name || name)
      else placed.set(y * width + x, [...(placed.get(y * width + x) ?? []), object.tile])
    }
    return { name, placed, rows: eachRow(level.cells, layer.id, level.bounds) }
  })

  const names = new Map<string, number>()
  const indexes = new Map<number, number>()
  const objects = encoding.createEncoder()
  const add = (x: number, y: number, cell: number, layer: string) => {
    const tile = withoutFlags(cell)
    if (!indexes.has(tile)) {
      const name = nameOf(level, tile)
      if (name === undefined) return output.notes.lose('strayTiles', layer)
      if (!names.has(name)) names.set(name, names.size)
      indexes.set(tile, names.get(name)!)
    }
    if (flagsOf(cell)) output.notes.lose('flips', layer)
    for (const number of [x, y, indexes.get(tile)!]) encoding.writeUint32BigEndian(objects, number)
  }
  for (let y = 0; y < height; y++) {
    const rows = sources.map(({ rows }) => rows.next().value as Uint32Array)
    for (let x = 0; x < width; x++) {
      sources.forEach(({ name, placed }, i) => {
        if (rows[i]![x]) add(x, y, rows[i]![x]!, name)
        if (placed.size) for (const cell of placed.get(y * width + x) ?? []) add(x, y, cell, name)
      })
    }
  }
  const bytes = encoding.encode((encoder) => {
    const block = (data: Uint8Array) => {
      encoding.writeUint32BigEndian(encoder, data.length)
      encoding.writeUint8Array(encoder, data)
    }
    for (const number of [0, width, height, names.size]) encoding.writeUint32BigEndian(encoder, number)
    for (const name of names.keys()) block(new TextEncoder().encode(name))
    block(encoding.toUint8Array(objects))
  })
  new DataView(bytes.buffer).setUint32(0, crcOf(bytes))
  return output.finish([bytes])
}
