import { layerFieldsSchema } from '../../level/layer.ts'
import { INT32 } from '../../level/properties.ts'
import { keyedList } from '../shapes/keyed-list.ts'
import { fields } from '../shapes/shape.ts'
import type { KindDescriptor } from './kind.ts'
import { properties } from './property-shapes.ts'

export const layer = {
  noun: { en: 'layer', zh: '图层' },
  schema: layerFieldsSchema,
  shape: fields({
    properties,
    legend: keyedList({ by: 'value', entry: fields() }),
    range: fields({}, INT32),
  }),
  references: { properties: 'properties' },
  namedBy: 'id',
  knownBy: 'type',
  held: { list: 'layers', by: ['map', 'group'] },
  numbered: true,
  limit: 'layers',
} satisfies KindDescriptor
