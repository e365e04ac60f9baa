import { create, real53 } from 'lib0/prng'

export type Random = () => number

/** Numbers from 0 up to 1, the same for one seed everywhere. */
export function seeded(seed: number): Random {
  const generator = create(seed + 1)
  return () => real53(generator)
}

/** Items with no weight are chosen only when none has any. */
export function pickWeighted<Item>(items: readonly Item[], weight: (item: Item) => number, random: Random) {
  let left = random() * items.reduce((sum, item) => sum + weight(item), 0)
  return items.find((item) => (left -= weight(item)) < 0) ?? items[0]
}
