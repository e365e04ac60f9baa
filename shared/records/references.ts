import { randomId } from '../level/id.ts'
import { mapObjectProperties, type PropertyValue } from '../level/properties.ts'
import type { References } from './kinds/kind.ts'
import { idOf, kinds, type FieldsOf, type Kind } from './kinds/kinds.ts'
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

function redirect(value: unknown, refers: References[string], to: Redirects): unknown {
  if (value === undefined) return value
  if (refers === 'tile') return value && to.tile ? to.tile(value as number) : value
  if (refers === 'tile id') return to.tileId?.(value as number) ?? value
  if (refers === 'properties')
    return to.object
      ? mapObjectProperties(value as PropertyValue[], (id) => ({
          type: 'object',
          value: id && to.object!(id),
        }))
      : value
  if (Array.isArray(value)) return value.map((one) => redirect(one, refers, to))
  const fields = { ...(value as Fields) }
  for (const field in refers) if (field in fields) fields[field] = redirect(fields[field], refers[field]!, to)
  return fields
}

/** One record's fields with their references changed. */
export const redirected = <Item extends FieldsOf<Kind>>(kind: Kind, fields: Item, to: Redirects): Item =>
  redirect(fields, kinds[kind].references, to) as Item

/** The tile cells that some records' own fields show. */
export function tilesShownBy(kind: Kind, items: readonly FieldsOf<Kind>[]): number[] {
  const cells: number[] = []
  for (const item of items) redirected(kind, item, { tile: (cell) => (cells.push(cell), cell) })
  return cells
}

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
