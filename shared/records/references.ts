import { randomId } from '../level/id.ts'
import type { PropertyValue } from '../level/properties.ts'
import type { References } from './kinds/kind.ts'
import { idOf, kindOf, kinds, type FieldsOf, type Kind } from './kinds/kinds.ts'
import { eachItem, mapItems } from './level-records.ts'
import type { Fields } from './shapes/tree.ts'

/** What each sort of reference becomes. Those that are left out stay. */
export interface Redirects {
  object?: (id: string) => string
  /** A tile cell, flips included. */
  tile?: (cell: number) => number
  /** Within a tileset. */
  tileId?: (id: number) => number
}

function withObjects(property: PropertyValue, to: (id: string) => string): PropertyValue {
  if (property.type === 'object')
    return property.value ? { ...property, value: to(property.value) } : property
  if (property.type !== 'class' && property.type !== 'list') return property
  return { ...property, value: property.value.map((inner) => withObjects(inner, to)) } as PropertyValue
}

function redirect(value: unknown, refers: References[string], to: Redirects): unknown {
  if (value === undefined) return value
  if (refers === 'tile') return value && to.tile ? to.tile(value as number) : value
  if (refers === 'tile id') return to.tileId?.(value as number) ?? value
  if (refers === 'properties')
    return to.object ? (value as PropertyValue[]).map((one) => withObjects(one, to.object!)) : value
  if (Array.isArray(value)) return value.map((one) => redirect(one, refers, to))
  const fields = { ...(value as Fields) }
  for (const field in refers) if (field in fields) fields[field] = redirect(fields[field], refers[field]!, to)
  return fields
}

/** One record's fields with their references changed. */
export const redirected = <Item extends FieldsOf<Kind>>(kind: Kind, fields: Item, to: Redirects): Item =>
  redirect(fields, kinds[kind].references, to) as Item

/** With each reference to an object in `ids` pointing at that object's new id. */
export const relinked = <Item extends FieldsOf<Kind>>(fields: Item, ids: ReadonlyMap<string, string>): Item =>
  redirected(kindOf(fields), fields, { object: (id) => ids.get(id) ?? id })

/** The ids of the objects that some properties point at. */
export function objectsNamedBy(properties: readonly PropertyValue[]): string[] {
  const ids: string[] = []
  redirect(properties, 'properties', { object: (id) => (ids.push(id), id) })
  return ids
}

/** The ids of the objects that an item, or anything in it that `counts`, points at. */
export function objectsNamedIn(
  kind: Kind,
  item: FieldsOf<Kind>,
  counts = (_kind: Kind, _id: string) => true,
): Set<string> {
  const ids = new Set<string>()
  eachItem(kind, item, (inner, fields) => {
    if (counts(inner, idOf(inner, fields))) redirected(inner, fields, { object: (id) => (ids.add(id), id) })
  })
  return ids
}

/** Items and all in them under new ids. References among them go to the copies. */
export function copiesOf<Item extends FieldsOf<Kind>>(kind: Kind, originals: readonly Item[]) {
  const ids = new Map<string, string>()
  for (const original of originals)
    eachItem(kind, original, (inner, item) => ids.set(`${inner} ${idOf(inner, item)}`, randomId()))
  const newId = (inner: Kind, id: string) => ids.get(`${inner} ${id}`) ?? id
  const copy = (inner: Kind, item: FieldsOf<Kind>) => ({
    ...redirected(inner, item, { object: (id) => newId('object', id) }),
    id: newId(inner, idOf(inner, item)),
  })
  return { copies: originals.map((original) => mapItems(kind, original, copy)), newId }
}
