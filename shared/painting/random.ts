import { create, real53 } from 'lib0/prng'
import { countLeading } from '../search.ts'

export type Random = () => number

/** Numbers from 0 up to 1, the same for one seed everywhere. */
export function seeded(seed: number): Random {
  const generator = create(seed + 1)
  return () => real53(generator)
}

/** Chooses by weight, as often as it is asked. Items with no weight are chosen only when none has any. */
export function picker<Item>(
  items: readonly Item[],
  weight: (item: Item) => number,
): (random: Random) => Item | undefined {
  let total = 0
  const ends = items.map((item) => (total += weight(item)))
  return (random) => {
    const at = random() * total
    return items[countLeading(ends, (end) => end <= at)] ?? items[0]
  }
}
