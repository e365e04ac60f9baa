import type * as z from 'zod/mini'
import { layerFieldsSchema } from '../level/layer.ts'
import { mapFieldsSchema } from '../level/level.ts'
import { objectSchema } from '../level/object.ts'
import { INT32 } from '../level/properties.ts'
import { tilesetSchema } from '../level/tileset.ts'
import { keyedList } from './keyed-list.ts'
import { properties } from './property-shapes.ts'
import { sequence } from './sequence.ts'
import { fields, whole } from './shape.ts'
import { sheet, tiles, wangSets } from './tileset-shapes.ts'

/** The kinds of record: what each may hold, and which of its fields merge in smaller pieces. */
export const kinds = {
  map: { schema: mapFieldsSchema, shape: fields({ properties }) },
  tileset: { schema: tilesetSchema, shape: fields({ properties, sheet, tiles, wangSets }) },
  layer: {
    schema: layerFieldsSchema,
    shape: fields({
      properties,
      legend: keyedList({ by: 'value', entry: fields() }),
      range: fields({}, INT32),
    }),
  },
  object: { schema: objectSchema, shape: fields({ properties, points: sequence(whole), text: fields() }) },
}

export type Kind = keyof typeof kinds
export type FieldsOf<K extends Kind> = z.output<(typeof kinds)[K]['schema']>

export const kindOf = (record: FieldsOf<Kind>): Kind =>
  'slot' in record ? 'tileset' : 'shape' in record ? 'object' : 'type' in record ? 'layer' : 'map'

export const idOf = (record: FieldsOf<Kind>): string =>
  'id' in record ? record.id : 'slot' in record ? String(record.slot) : ''

export const isKind = (text: string): text is Kind => Object.hasOwn(kinds, text)
