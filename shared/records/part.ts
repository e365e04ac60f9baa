import { deepFreeze } from 'lib0/object'
import * as z from 'zod/mini'
import { makeObject } from '../level/object.ts'
import { idOf, isKind, kinds, type FieldsOf, type Kind } from './kinds.ts'
import { isOrder } from './order.ts'
import type { Fields } from './tree.ts'

const stateSchema = z.object({
  /** The layer or group that holds it ('' for the map), and its fractional index there. */
  place: z._default(z.object({ parent: z.string(), order: z.string().check(z.refine(isOrder)) }), {
    parent: '',
    order: 'a0',
  }),
  /** Nothing is ever removed, so that undo brings back everyone's work on it. */
  deleted: z._default(z.boolean(), false),
})

export type Place = z.output<typeof stateSchema>['place']

/** The map's own fields, a tileset, a layer or an object. */
export interface Part<K extends Kind = Kind> {
  kind: K
  id: string
  fields: FieldsOf<K>
  place: Place
  deleted: boolean
}

export const nameOf = ({ kind, id }: Pick<Part, 'kind' | 'id'>): string => `${kind}:${id}`

/** Of a name that `nameOf` gave. */
export const kindNamed = (name: string) => name.slice(0, name.indexOf(':')) as Kind

/** Its fields and its state side by side, as they are stored. */
export const flatFields = ({ fields, place, deleted }: Part): Fields =>
  Object.assign({ place, deleted }, fields)

const objectDefaults = new Map<string, string>(
  Object.entries(makeObject()).flatMap(([field, value]) =>
    field === 'id' ? [] : [[field, JSON.stringify(value)]],
  ),
)

/** Objects are many, so they are stored without their defaults. */
export function partJson(part: Part): string {
  const isUnusual = ([field, value]: [string, unknown]) =>
    part.kind !== 'object' || objectDefaults.get(field) !== JSON.stringify(value)
  return JSON.stringify(Object.fromEntries(Object.entries(flatFields(part)).filter(isUnusual)))
}

/** Undefined unless the fields are sound, and those of the part with that name. */
export function parsePart(name: string, flat: unknown): Part | undefined {
  const [kind = '', id = ''] = name.split(':')
  if (!isKind(kind) || name !== nameOf({ kind, id })) return undefined
  const fields = kinds[kind].schema.safeParse(flat).data
  const state = stateSchema.safeParse(flat).data
  if (!fields || !state || id !== idOf(fields)) return undefined
  // What an edit finds unchanged it does not write, so a change made in place must fail and not be lost.
  return { kind, id, fields: deepFreeze(fields), ...state }
}

/** One of its `flatFields`. */
export const fieldOf = (part: Part, name: string): unknown =>
  name === 'place' || name === 'deleted' ? part[name] : (part.fields as Fields)[name]

type FieldSchemas = Record<string, z.ZodMiniType>

/** In the order that they are written. A layer's depend on its type. */
function fieldSchemas({ kind, fields }: Part): FieldSchemas {
  const { schema } = kinds[kind]
  if ('shape' in schema) return schema.shape
  return (
    schema.def.options.find(({ shape }) => shape.type.def.values[0] === (fields as Fields).type)?.shape ?? {}
  )
}

const namesThePart = (name: string): boolean => name === 'id' || name === 'slot'

/** Checks a new value for one of its `flatFields`. Undefined if it has no such field that can change. */
export function parseField(part: Part, name: string, value: unknown) {
  const schemas: FieldSchemas = Object.hasOwn(stateSchema.shape, name)
    ? stateSchema.shape
    : fieldSchemas(part)
  return Object.hasOwn(schemas, name) && !namesThePart(name) ? schemas[name]!.safeParse(value) : undefined
}

/** With other values, from `parseField`, for some of its `flatFields`. */
export function withFields(part: Part, values: ReadonlyMap<string, unknown>): Part {
  const valueOf = (name: string) => (values.has(name) ? frozen(values.get(name)) : fieldOf(part, name))
  const fields: Fields = {}
  for (const name in fieldSchemas(part)) {
    const value = valueOf(name)
    if (value !== undefined) fields[name] = value
  }
  const state = { place: valueOf('place'), deleted: valueOf('deleted') }
  return { kind: part.kind, id: part.id, fields: Object.freeze(fields), ...state } as Part
}

const frozen = (value: unknown) =>
  typeof value === 'object' && !Object.isFrozen(value) ? deepFreeze(value) : value
