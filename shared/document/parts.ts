import { generateNKeysBetween } from 'fractional-indexing'
import type { Layer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { idOf, type FieldsOf, type Kind } from '../records/kinds.ts'
import type { Part, Place } from '../records/part.ts'

/** Where a part is now, if the document has it. */
export type PlaceFinder = (kind: Kind, id: string) => Place | undefined

const TOP: Place = { parent: '', order: 'a0' }

export const partOf = <K extends Kind>(kind: K, fields: FieldsOf<K>, place = TOP): Part<K> => ({
  kind,
  id: idOf(fields),
  fields,
  place,
  deleted: false,
})

/** Places for a list, which keep as many of the present ones as come in order. */
function placesFor(kind: Kind, items: readonly { id: string }[], parent: string, find: PlaceFinder): Place[] {
  const orders: string[] = []
  const fillTo = (count: number, next: string | null) => {
    for (const order of generateNKeysBetween(orders.at(-1) ?? null, next, count - orders.length))
      orders.push(order)
  }
  items.forEach(({ id }, i) => {
    const place = find(kind, id)
    if (place?.parent !== parent || place.order <= (orders.at(-1) ?? '')) return
    fillTo(i, place.order)
    orders.push(place.order)
  })
  fillTo(items.length, null)
  return orders.map((order) => ({ parent, order }))
}

/** A layer's own part, then those of everything in it. */
export function* partsOfLayer(layer: Layer, place: Place, find: PlaceFinder): Generator<Part> {
  const { objects = [], layers = [], ...fields } = { objects: undefined, layers: undefined, ...layer }
  yield partOf('layer', fields, place)
  const places = placesFor('object', objects, layer.id, find)
  for (const [i, object] of objects.entries()) yield partOf('object', object, places[i])
  yield* partsOfLayers(layers, layer.id, find)
}

function* partsOfLayers(layers: readonly Layer[], parent: string, find: PlaceFinder): Generator<Part> {
  const places = placesFor('layer', layers, parent, find)
  for (const [i, layer] of layers.entries()) yield* partsOfLayer(layer, places[i]!, find)
}

export function* partsOfLevel(level: Level, find: PlaceFinder = () => undefined): Generator<Part> {
  const { tilesets, layers, cells: _cells, ...fields } = level
  yield partOf('map', fields)
  for (const tileset of tilesets) yield partOf('tileset', tileset)
  yield* partsOfLayers(layers, '', find)
}
