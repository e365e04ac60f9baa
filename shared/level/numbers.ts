import { allObjects, mapLayers } from './extent.ts'
import type { Level } from './level.ts'
import type { Property, PropertyValue } from './properties.ts'

/** Parts keep their integer ids, and those without one get the next. */
export function numbersFor(parts: readonly { id: string; number?: number }[], least = 1) {
  let next = parts.reduce((most, { number = 0 }) => Math.max(most, number + 1), least)
  const numbers = new Map(parts.map(({ id, number }) => [id, number ?? next++]))
  return { numbers, next }
}

/** With each reference to an object as that object's integer id, which is all that a game sees. 0 is none. */
export function withNumberedReferences(
  properties: readonly Property[],
  numbers: ReadonlyMap<string, number>,
): Property[] {
  const numbered = <Value extends PropertyValue>(property: Value): Value => {
    if (property.type === 'object')
      return { ...property, type: 'int', value: numbers.get(property.value) ?? 0 }
    if (property.type !== 'class' && property.type !== 'list') return property
    return { ...property, value: (property.value as PropertyValue[]).map(numbered) }
  }
  return properties.map(numbered)
}

/** The level for a format that knows objects only by integer ids: each has one, and references give it. */
export function withIntegerIds(level: Level): Level {
  const { numbers } = numbersFor(allObjects(level), level.nextNumbers?.object)
  const numbered = <Owner extends { properties: Property[] }>(owner: Owner): Owner => ({
    ...owner,
    properties: withNumberedReferences(owner.properties, numbers),
  })
  const layers = mapLayers(level.layers, (layer) => {
    if (layer.type !== 'object') return numbered(layer)
    const objects = layer.objects.map((object) => numbered({ ...object, number: numbers.get(object.id) }))
    return numbered({ ...layer, objects })
  })
  const tilesets = level.tilesets.map((tileset) => ({ ...tileset, tiles: tileset.tiles.map(numbered) }))
  return numbered({ ...level, layers, tilesets })
}
