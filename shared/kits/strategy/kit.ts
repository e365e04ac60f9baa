import { cellOfObject } from '../../drawing/object-cells.ts'
import { staggerFrom } from '../../geometry/stagger.ts'
import { allObjects, extentOf } from '../../level/extent.ts'
import { allLayers } from '../../level/layer.ts'
import type { Level } from '../../level/level.ts'
import type { Problem } from '../../level/problem.ts'
import { propertyValue } from '../../level/properties.ts'
import { contains } from '../../level/rect.ts'
import { messages } from '../../messages/message.ts'
import { FULL_EDITOR } from '../features.ts'
import type { Kit } from '../kit.ts'
import { FIELDS, GRID, type Field } from './fields.ts'

const { say } = messages({
  'no-field': {
    en: 'A strategy map needs a value layer named {field}.',
    zh: '战略地图需要名为 {field} 的数值图层。',
  },
  'bad-version': {
    en: 'The map property mapVersion must be a whole number from 0 to 65535.',
    zh: '地图属性 mapVersion 必须是 0 到 65535 的整数。',
  },
  'other-grid': {
    en: 'A strategy file holds hexagons in shifted columns, and this map has another grid. Change it back in the Map tab.',
    zh: '战略地图文件只能保存按列错开的六边形，而这张地图用了别的网格。请在“地图”页改回。',
  },
  'other-stagger': {
    en: 'In a strategy file the second column is lower than the first. Here it is higher, so every cell would get other neighbours. Resize the map, which lines its columns up.',
    zh: '战略地图文件中第二列比第一列低，而这张地图相反，每个格子的邻格都会改变。请调整地图大小，各列会随之对齐。',
  },
  'objects-outside': {
    en: 'Objects outside the map are left out of their scenarios: {count}.',
    zh: '有 {count} 个对象在地图之外，不会写入剧本。',
  },
})

export const fieldLayer = (level: Level, field: Field) =>
  allLayers(level).find(({ type, name }) => type === 'value' && name === field)

export function checkStrategy(level: Level): Problem[] {
  const version = propertyValue(level, 'mapVersion') ?? 1
  return [
    ...FIELDS.filter((field) => !fieldLayer(level, field)).map((field) => say('no-field', { field })),
    ...(typeof version === 'number' && (version & 0xffff) === version ? [] : [say('bad-version')]),
  ].map((message) => ({ ...message, severity: 'error', cells: [] }))
}

/** The room and its level JSON can have any grid. The game's own files cannot. */
export function checkGrid(level: Level): Problem[] {
  const warning = (code: 'other-grid' | 'other-stagger'): Problem[] => [
    { ...say(code), severity: 'warning', cells: [] },
  ]
  if (level.orientation !== GRID.orientation || level.staggerAxis !== GRID.staggerAxis)
    return warning('other-grid')
  return staggerFrom(level, extentOf(level)) === GRID.staggerIndex ? [] : warning('other-stagger')
}

function checkObjects(level: Level): Problem[] {
  const extent = extentOf(level)
  const cells = allObjects(level)
    .map((object) => cellOfObject(level, object))
    .filter(({ x, y }) => !contains(extent, x, y))
  return cells.length
    ? [{ ...say('objects-outside', { count: cells.length }), severity: 'warning', cells }]
    : []
}

export const strategy: Kit = {
  id: 'strategy',
  features: FULL_EDITOR,
  grid: GRID,
  objectsOnCells: true,
  check: (level) => [...checkStrategy(level), ...checkGrid(level), ...checkObjects(level)],
  templates: [
    {
      id: 'strategy',
      name: { en: 'Strategy', zh: '战略地图' },
      about: { en: 'Hexes with 13 data fields', zh: '带 13 个数据字段的六边形地图' },
      size: { cols: 30, rows: 20 },
      load: async () => (await import('./level.ts')).makeStrategy,
    },
  ],
}
