import { mapFieldsSchema } from '../../level/level.ts'
import { fields } from '../shapes/shape.ts'
import type { KindDescriptor } from './kind.ts'
import { properties } from './property-shapes.ts'

export const map = {
  noun: { en: 'map', zh: '地图' },
  schema: mapFieldsSchema,
  shape: fields({ properties }),
  references: { properties: 'properties' },
} satisfies KindDescriptor
