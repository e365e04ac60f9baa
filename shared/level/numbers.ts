import { allObjects, mapLayers } from './extent.ts'
import type { Level } from './level.ts'
import { mapObjectProperties, type Property } from './properties.ts'

/** Gives out the integer ids of one kind of record, each above all that it has seen. */
export class NumberSequence {
  next = 1

  /** From now on, none below this is given. */
  skipTo(least = 1): void {
    this.next = Math.max(this.next, least)
  }

  see(number: number): void {
    this.skipTo(number + 1)
  }

  take(): number {
    return this.next++
  }
}

/** Items keep their integer ids, and those without one get the next. */
export function numbersFor(items: readonly { id: string; number?: number }[], least?: number) {
  const sequence = new NumberSequence()
  sequence.skipTo(least)
  for (const { number = 0 } of items) sequence.see(number)
  const numbers = new Map(items.map(({ id, number }) => [id, number ?? sequence.take()]))
  return { numbers, next: sequence.next }
}

/** With each reference to an object as that object's integer id, which is all that a game sees. 0 is none. */
export const withNumberedReferences = (
  properties: readonly Property[],
  numbers: ReadonlyMap<string, number>,
): Property[] => mapObjectProperties(properties, (id) => ({ type: 'int', value: numbers.get(id) ?? 0 }))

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
