import { colourFor } from '../../drawing/colours.ts'
import { CellGrid } from '../../level/cells.ts'
import { makeLayer, type Layer } from '../../level/layer.ts'
import { makeLevel } from '../../level/level.ts'
import { enforce } from '../../level/limits.ts'
import { FLIP_X, FLIP_Y } from '../../level/tile-cell.ts'
import type { Tileset } from '../../level/tileset.ts'
import { messages, UserError, namer } from '../../messages/message.ts'
import type { Imported, Reading } from '../format.ts'
import { Input } from '../input.ts'
import { check, decodeText, parseJson } from '../text.ts'
import { cellFrom, colourOf, readEntities, readFields, readTileset } from './parts.ts'
import { levelShape, projectShape, type LayerShape, type Project } from './shape.ts'
import { Stacks } from './stacks.ts'

const { say, refuse } = messages({
  'which-level': {
    en: 'Choose one of the levels of this project: {names}.',
    zh: '请选择这个项目中的一个关卡：{names}。',
  },
  'no-levels': { en: 'This project has no levels.', zh: '这个项目没有关卡。' },
  'level-file': {
    en: 'The level is in {path}, which was not found.',
    zh: '关卡保存在 {path} 中，但找不到这个文件。',
  },
  'background-size': {
    en: 'The background {path} is shown at its own size, not scaled.',
    zh: '背景 {path} 按原始大小显示，没有缩放。',
  },
})

const divisor = (a: number, b: number): number => (b ? divisor(b, a % b) : a)

/** The option `level` is a name or a number from 0. With `ask`, several levels and no choice is a question. */
async function chooseLevel({ levels, worlds }: Project, { path, options }: Reading, input: Input) {
  const inWorlds = worlds.flatMap((world) =>
    world.levels.map((level) => ({ name: `${world.identifier}/${level.identifier}`, level })),
  )
  const all = [...levels.map((level) => ({ name: level.identifier, level })), ...inWorlds]
  if (all.length === 0) throw refuse('no-levels')
  const wanted = options.level ?? (options.ask && all.length > 1 ? '?' : '0')
  const chosen =
    all.find(({ name, level }) => [name, level.identifier].includes(wanted)) ?? all[Number(wanted)]
  const choices = all.map(({ name }) => name)
  if (!chosen)
    throw new UserError({
      ...say('which-level', { names: choices.join(', ') }),
      ask: { option: 'level', choices },
    })
  if (options.level === undefined) input.notes.lose('levels', ...choices.slice(1))
  const level = check(levelShape, chosen.level, path, chosen.name)
  const file = level.externalRelPath
  if (level.layerInstances ?? !file) return level
  const bytes = await input.file(file)
  if (!bytes) throw refuse('level-file', { path: file })
  return check(levelShape, parseJson(decodeText(bytes, file), file), file)
}

/** A tile goes on a layer above every tile that it overlaps. Tiles off the grid go on layers with an offset. */
function readTiles(
  shape: LayerShape,
  id: string,
  tileset: Tileset,
  stacks: Stacks,
  cells: CellGrid,
  input: Input,
): Layer[] {
  const size = tileset.tileHeight
  const { grid } = stacks
  const layers = new Map<string, { depth: number; layer: Layer }>()
  for (const { px, src, f, a } of [...shape.autoLayerTiles, ...shape.gridTiles]) {
    const cell = cellFrom(tileset, ...src, (f & 1 ? FLIP_X : 0) | (f & 2 ? FLIP_Y : 0))
    if (!cell) {
      input.notes.lose('strayTiles', shape.__identifier)
      continue
    }
    const depth = stacks.add(id, px, size)
    const [left, top] = [px[0], px[1] + size - grid]
    const [x, y] = [left, top].map((at) => Math.max(0, Math.floor(at / grid))) as [number, number]
    const look = { offsetX: left - x * grid, offsetY: top - y * grid, opacity: Math.max(0, Math.min(1, a)) }
    const key = JSON.stringify([depth, look])
    if (!layers.has(key))
      layers.set(key, { depth, layer: makeLayer('tile', { id: `${id}-${layers.size}`, ...look }) })
    enforce('layers', layers.size)
    cells.set(layers.get(key)!.layer.id, x, y, cell)
  }
  return [...layers.values()]
    .sort((p, q) => p.depth - q.depth)
    .map(({ layer }, i) => ({ ...layer, name: `${shape.__identifier} ${i + 1}` }))
}

export async function read(reading: Reading): Promise<Imported> {
  const { path, bytes } = reading
  const project = check(projectShape, parseJson(decodeText(bytes, path), path), path)
  const input = new Input(reading)
  const level = await chooseLevel(project, reading, input)
  const shapes = (level.layerInstances ?? []).toReversed()
  enforce('layers', shapes.length)
  enforce(
    'objects',
    shapes.reduce((sum, { entityInstances }) => sum + entityInstances.length, 0),
  )
  const grid =
    shapes
      .filter(({ __type }) => __type !== 'Entities')
      .reduce((common, layer) => divisor(common, layer.__gridSize), 0) || project.defaultGridSize
  const bounds = { x: 0, y: 0, width: Math.ceil(level.pxWid / grid), height: Math.ceil(level.pxHei / grid) }
  enforce('side', Math.max(bounds.width, bounds.height))
  enforce('pictureSide', grid)

  const used = new Set(
    shapes.flatMap((shape) => [
      shape.__tilesetDefUid,
      ...shape.entityInstances.map(({ __tile }) => __tile?.tilesetUid),
    ]),
  )
  const tilesets = new Map<number, Tileset>()
  for (const shape of project.defs.tilesets) {
    if (!used.delete(shape.uid)) continue
    enforce('tilesets', tilesets.size + 1)
    tilesets.set(shape.uid, await readTileset(shape, tilesets.size, input))
  }

  const [cells, stacks] = [new CellGrid(), new Stacks(grid)]
  const layers = shapes.map((shape, index): Layer => {
    const [id, name] = [`layer-${index}`, shape.__identifier]
    const definition = project.defs.layers.find(({ uid }) => uid === shape.layerDefUid)
    const tileset = tilesets.get(shape.__tilesetDefUid ?? -1)
    const parts = tileset ? readTiles(shape, id, tileset, stacks, cells, input) : []
    if (shape.autoLayerTiles.length) input.notes.lose('rules', name)
    if (shape.__type === 'Entities')
      parts.push(
        makeLayer('object', {
          id: `${id}-entities`,
          name,
          drawOrder: 'index',
          objects: readEntities(shape, tilesets),
        }),
      )
    if (shape.__type === 'IntGrid') {
      const legend = definition?.intGridValues.map(({ value, identifier, color }) => ({
        value,
        name: identifier ?? '',
        colour: colourOf(color) ?? colourFor(value),
      }))
      const layer = makeLayer('value', { id: `${id}-values`, name, legend, visible: parts.length === 0 })
      const side = shape.__gridSize / grid
      enforce('cells', shape.intGridCsv.length * side * side)
      shape.intGridCsv.forEach((value, i) => {
        const rect = {
          x: (i % shape.__cWid) * side,
          y: Math.floor(i / shape.__cWid) * side,
          width: side,
          height: side,
        }
        if (value) cells.writeRect(layer.id, rect, new Int32Array(side * side).fill(value))
      })
      parts.unshift(layer)
    }
    const [only = makeLayer('tile', { id }), second] = parts
    const layer = second ? makeLayer('group', { id, layers: parts }) : only
    return {
      ...layer,
      name,
      visible: shape.visible,
      opacity: layer.opacity * Math.max(0, Math.min(1, shape.__opacity)),
      offsetX: layer.offsetX + shape.__pxTotalOffsetX,
      offsetY: layer.offsetY + shape.__pxTotalOffsetY,
      parallaxX: 1 - (definition?.parallaxFactorX ?? 0),
      parallaxY: 1 - (definition?.parallaxFactorY ?? 0),
    }
  })
  if (level.bgRelPath) {
    const [offsetX, offsetY] = level.__bgPos?.topLeftPx ?? []
    const picture = await input.picture(level.bgRelPath)
    layers.unshift(
      makeLayer('image', {
        id: 'background',
        name: namer(reading.options.language)('Background', '背景'),
        picture,
        offsetX,
        offsetY,
      }),
    )
    if (level.__bgPos?.scale.some((scale) => scale !== 1))
      input.notes.add(say('background-size', { path: level.bgRelPath }))
  }
  return input.finish(
    makeLevel({
      name: level.identifier,
      tileWidth: grid,
      tileHeight: grid,
      bounds,
      background: colourOf(level.__bgColor),
      properties: readFields(level.fieldInstances),
      tilesets: [...tilesets.values()],
      layers,
      cells,
    }),
  )
}
