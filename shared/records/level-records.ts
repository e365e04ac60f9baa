import { placesInOrder, type PlaceFinder } from './places.ts'
import type { Level } from '../level/level.ts'
import { idOf, kinds, listsOf, type FieldsOf, type Kind } from './kinds/kinds.ts'
import { TOP, type LevelRecord, type Place } from './record.ts'
import type { Fields } from './shapes/tree.ts'

/*
 * In a `Level`, the map and its layers list what they hold. As records, each thing stands by itself and says where
 * it is. An "item" here is a record's fields together with those lists.
 */

const NOWHERE: PlaceFinder = () => undefined

export const itemsIn = (item: FieldsOf<Kind>, list: string) =>
  ((item as Fields)[list] ?? []) as readonly FieldsOf<Kind>[]

/** An item's fields without what it holds. */
export function ownFields<K extends Kind>(kind: K, item: FieldsOf<K>): FieldsOf<K> {
  const lists = listsOf(kind, item)
  if (lists.length === 0) return item
  const isOwn = (field: string) => field !== 'cells' && lists.every(({ list }) => list !== field)
  return Object.fromEntries(Object.entries(item).filter(([field]) => isOwn(field))) as FieldsOf<K>
}

/** An item's own record, then those of everything in it. They keep as many of the places that `find` gives as they can. */
export function* recordsOf(
  kind: Kind,
  item: FieldsOf<Kind>,
  place: Place = TOP,
  find = NOWHERE,
): Generator<LevelRecord> {
  const id = idOf(kind, item)
  yield { kind, id, fields: ownFields(kind, item), place, deleted: false }
  for (const { kind: inner, list } of listsOf(kind, item)) {
    const items = itemsIn(item, list)
    const ids = items.map((one) => idOf(inner, one))
    const places = kinds[inner].sortedBy ? [] : placesInOrder(inner, ids, id, find)
    for (const [i, one] of items.entries())
      yield* recordsOf(inner, one, places[i] ?? { ...TOP, parent: id }, find)
  }
}

export const recordsOfLevel = (level: Level, find = NOWHERE): Generator<LevelRecord> =>
  recordsOf('map', level, TOP, find)

/** An item and everything in it, each changed by a function that is given what it holds already changed. */
export function mapItems<Item extends FieldsOf<Kind>>(
  kind: Kind,
  item: Item,
  change: (kind: Kind, item: FieldsOf<Kind>) => FieldsOf<Kind>,
): Item {
  const lists = listsOf(kind, item).map(({ kind: inner, list }) => [
    list,
    itemsIn(item, list).map((one) => mapItems(inner, one, change)),
  ])
  return change(kind, lists.length ? { ...item, ...(Object.fromEntries(lists) as Fields) } : item) as Item
}

/** Visits an item, then everything in it. */
export function eachItem(
  kind: Kind,
  item: FieldsOf<Kind>,
  visit: (kind: Kind, item: FieldsOf<Kind>) => void,
): void {
  visit(kind, item)
  for (const { kind: inner, list } of listsOf(kind, item))
    for (const one of itemsIn(item, list)) eachItem(inner, one, visit)
}
