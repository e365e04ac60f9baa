import { setIfUndefined } from 'lib0/map'

/** Pairs items with known ones by each kind of key in turn. Nothing is paired twice. */
export function pair<Item>(
  items: readonly Item[],
  known: readonly Item[],
  ...keys: ((item: Item) => unknown)[]
): Map<Item, Item> {
  const pairs = new Map<Item, Item>()
  const free = new Set(known)
  for (const keyOf of keys) {
    // Last first, so that each is taken from the end of its list.
    const byKey = new Map<unknown, Item[]>()
    for (const item of [...free].reverse()) setIfUndefined(byKey, keyOf(item), (): Item[] => []).push(item)
    byKey.delete(undefined)
    for (const item of items) {
      const match = pairs.has(item) ? undefined : byKey.get(keyOf(item))?.pop()
      if (match === undefined) continue
      pairs.set(item, match)
      free.delete(match)
    }
  }
  return pairs
}
