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
