import { allLayers } from '../../level/layer.ts'
import type { Level } from '../../level/level.ts'
import type { Problem } from '../../level/problem.ts'
import { propertyValue } from '../../level/properties.ts'
import { messages } from '../../messages/message.ts'
import type { Kit } from '../kit.ts'
import { FIELDS, type Field } from './fields.ts'

const { say } = messages({
  'no-field': {
    en: 'A strategy map needs a value layer named {field}.',
    zh: '战略地图需要名为 {field} 的数值图层。',
  },
  'bad-version': {
    en: 'The map property mapVersion must be a whole number from 0 to 65535.',
    zh: '地图属性 mapVersion 必须是 0 到 65535 的整数。',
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

export const strategy: Kit = {
  id: 'strategy',
  check: checkStrategy,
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
