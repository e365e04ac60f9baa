import { generateNKeysBetween } from 'fractional-indexing'
import type { Kind } from './kinds/kinds.ts'
import type { LevelRecord, Place } from './record.ts'

/** Where a record is now, if the document has it. */
export type PlaceFinder = (kind: Kind, id: string) => Place | undefined

/** Places for a list, which keep as many of the present ones as come in order. */
export function placesInOrder(
  kind: Kind,
  ids: readonly string[],
  parent: string,
  find: PlaceFinder,
): Place[] {
  const orders: string[] = []
  const fillTo = (count: number, next: string | null) => {
    for (const order of generateNKeysBetween(orders.at(-1) ?? null, next, count - orders.length))
      orders.push(order)
  }
  ids.forEach((id, i) => {
    const place = find(kind, id)
    if (place?.parent !== parent || place.order <= (orders.at(-1) ?? '')) return
    fillTo(i, place.order)
    orders.push(place.order)
  })
  fillTo(ids.length, null)
  return orders.map((order) => ({ parent, order }))
}

/**
 * Places for some records that go above `index` of the others in a parent. Two people who add at once get the same
 * order, so going between two such others moves the upper ones: those are `displaced`.
 */
export function placesAt(others: readonly LevelRecord[], parent: string, index: number, count: number) {
  const at = Math.max(0, Math.min(index, others.length))
  const below = others[at - 1]?.place.order ?? null
  let end = at
  while (end < others.length && others[end]!.place.order === below) end++
  const orders = generateNKeysBetween(below, others[end]?.place.order ?? null, count + end - at)
  const places = orders.map((order) => ({ parent, order }))
  return {
    places: places.slice(0, count),
    displaced: others.slice(at, end).map((record, i) => ({ ...record, place: places[count + i]! })),
  }
}
