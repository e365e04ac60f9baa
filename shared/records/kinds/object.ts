import { makeObject, objectSchema } from '../../level/object.ts'
import { sequence } from '../shapes/sequence.ts'
import { fields, whole } from '../shapes/shape.ts'
import type { KindDescriptor } from './kind.ts'
import { properties } from './property-shapes.ts'

export const object = {
  noun: { en: 'object', zh: '对象' },
  schema: objectSchema,
  shape: fields({ properties, points: sequence(whole), text: fields() }),
  references: { properties: 'properties', tile: 'tile' },
  namedBy: 'id',
  knownBy: 'shape',
  held: { list: 'objects', by: ['object'] },
  numbered: true,
  limit: 'objects',
  defaults: { ...makeObject(), id: undefined },
} satisfies KindDescriptor
