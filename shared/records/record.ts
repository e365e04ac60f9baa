import { deepFreeze } from 'lib0/object'
import * as z from 'zod/mini'
import { idOf, isKind, kinds, type FieldsOf, type Kind } from './kinds/kinds.ts'
import { isOrder } from './shapes/order.ts'
import type { Fields } from './shapes/tree.ts'

export const TOP = { parent: '', order: 'a0' }

const stateSchema = z.object({
  /** The layer or group that holds it ('' for the map), and its fractional index there. */
  place: z._default(z.object({ parent: z.string(), order: z.string().check(z.refine(isOrder)) }), TOP),
  /** Nothing is ever removed, so that undo brings back everyone's work on it. */
  deleted: z._default(z.boolean(), false),
})

export type Place = z.output<typeof stateSchema>['place']

/** The map's own fields, a tileset, a layer or an object. */
export interface LevelRecord<K extends Kind = Kind> {
  kind: K
  id: string
  fields: FieldsOf<K>
  place: Place
  deleted: boolean
}

export const nameOf = ({ kind, id }: Pick<LevelRecord, 'kind' | 'id'>): string => `${kind}:${id}`

/** Of a name that `nameOf` gave. */
export const kindNamed = (name: string) => name.slice(0, name.indexOf(':')) as Kind

/** Its fields and its state side by side, as they are stored. */
export const flatFields = ({ fields, place, deleted }: LevelRecord): Fields =>
  Object.assign({ place, deleted }, fields)

export function recordJson(record: LevelRecord): string {
  const defaults = kinds[record.kind].defaults as Fields | undefined
  const isUnusual = ([field, value]: [string, unknown]) => {
    const usual = defaults?.[field]
    return usual !== value && (typeof usual !== 'object' || JSON.stringify(usual) !== JSON.stringify(value))
  }
  return JSON.stringify(Object.fromEntries(Object.entries(flatFields(record)).filter(isUnusual)))
}

/** Undefined unless the fields are sound, and those of the record with that name. */
export function parseRecord(name: string, flat: unknown): LevelRecord | undefined {
  const [kind = '', id = ''] = name.split(':')
  if (!isKind(kind) || name !== nameOf({ kind, id })) return undefined
  const fields = kinds[kind].schema.safeParse(flat).data as FieldsOf<Kind> | undefined
  const state = stateSchema.safeParse(flat).data
  if (!fields || !state || id !== idOf(kind, fields)) return undefined
  // What an edit finds unchanged it does not write, so a change made in place must fail and not be lost.
  return { kind, id, fields: deepFreeze(fields), ...state }
}

/** One of its `flatFields`. */
export const fieldOf = (record: LevelRecord, name: string): unknown =>
  name === 'place' || name === 'deleted' ? record[name] : (record.fields as Fields)[name]

/** Of their `flatFields`, those that are not the very same value. */
export function differingFields(a: LevelRecord, b: LevelRecord): string[] {
  const [first, second] = [a.fields as Fields, b.fields as Fields]
  const names = first === second ? [] : Object.keys(second).filter((name) => first[name] !== second[name])
  if (first !== second) for (const name in first) if (!(name in second)) names.push(name)
  if (a.place !== b.place) names.push('place')
  if (a.deleted !== b.deleted) names.push('deleted')
  return names
}

type FieldSchemas = Record<string, z.ZodMiniType>

/** In the order that they are written. A layer's depend on its type. */
function fieldSchemas({ kind, fields }: LevelRecord): FieldSchemas {
  const { def } = kinds[kind].schema as
    z.ZodMiniObject<FieldSchemas> | z.ZodMiniUnion<z.ZodMiniObject<FieldSchemas>[]>
  if (def.type === 'object') return def.shape
  return def.options.find(({ shape }) => shape.type?.safeParse((fields as Fields).type).success)?.shape ?? {}
}

/** Checks a new value for one of its `flatFields`. Undefined if it has no such field that can change. */
export function parseField(record: LevelRecord, name: string, value: unknown) {
  const schemas: FieldSchemas = Object.hasOwn(stateSchema.shape, name)
    ? stateSchema.shape
    : fieldSchemas(record)
  return Object.hasOwn(schemas, name) && name !== kinds[record.kind].namedBy
    ? schemas[name]!.safeParse(value)
    : undefined
}

/** With other values, from `parseField`, for some of its `flatFields`. */
export function withFields(record: LevelRecord, values: ReadonlyMap<string, unknown>): LevelRecord {
  const old = record.fields as Fields
  const fields: Fields = {}
  for (const name in fieldSchemas(record)) {
    const value = values.has(name) ? frozen(values.get(name)) : old[name]
    if (value !== undefined) fields[name] = value
  }
  const [place, deleted] = [values.get('place') ?? record.place, values.get('deleted') ?? record.deleted]
  return { kind: record.kind, id: record.id, fields: Object.freeze(fields), place, deleted } as LevelRecord
}

const frozen = (value: unknown) =>
  typeof value === 'object' && !Object.isFrozen(value) ? deepFreeze(value) : value
