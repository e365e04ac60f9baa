/** Comparing every item with every other stops being quick here. Past it, items are paired by position. */
const MOST_COMPARISONS = 250_000
const MOST_CLOSE_COMPARISONS = 2500

type Pair = [before: number, after: number]

/** The pairs, in order, whose scores add up to the most. A score of 0 is no pair. */
function bestPairs<Item>(
  before: readonly Item[],
  after: readonly Item[],
  score: (a: Item, b: Item) => number,
): Pair[] {
  const best = Array.from({ length: before.length + 1 }, () => new Uint32Array(after.length + 1))
  const paired = (i: number, j: number) => {
    const own = score(before[i]!, after[j]!)
    return own && own + best[i + 1]![j + 1]!
  }
  for (let i = before.length - 1; i >= 0; i--)
    for (let j = after.length - 1; j >= 0; j--)
      best[i]![j] = Math.max(paired(i, j), best[i + 1]![j]!, best[i]![j + 1]!)
  const pairs: Pair[] = []
  for (let [i, j] = [0, 0]; best[i]![j];) {
    if (paired(i, j) === best[i]![j]) pairs.push([i++, j++])
    else if (best[i + 1]![j] === best[i]![j]) i++
    else j++
  }
  return pairs
}

const sameItems = (before: readonly string[], after: readonly string[]): Pair[] =>
  before.length * after.length > MOST_COMPARISONS ? [] : bestPairs(before, after, (a, b) => Number(a === b))

/** Where some were added or removed as well, each goes with the one that it has the most fields in common with. */
function changedItems(before: readonly string[], after: readonly string[]): Pair[] {
  if (before.length === 0 || after.length === 0) return []
  if (before.length === after.length || before.length * after.length > MOST_CLOSE_COMPARISONS)
    return before.slice(0, after.length).map((_, i) => [i, i])
  const fieldsOf = (items: readonly string[]) => items.map((item) => new Set(item.split(/[{},]/)))
  return bestPairs(
    fieldsOf(before),
    fieldsOf(after),
    (a, b) => 1 + [...a].filter((field) => b.has(field)).length,
  )
}

/**
 * For each item of a changed list, given as JSON, the index that it had before, or undefined if it is new. Items
 * that did not change anchor the rest: between two anchors, items are taken to have been changed where they stand.
 */
export function matchItems(before: readonly string[], after: readonly string[]): (number | undefined)[] {
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shorter && before[head] === after[head]) head++
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  const middle = (items: readonly string[]) => items.slice(head, items.length - tail)
  const end = (items: readonly string[], i: number) => items.length - tail + i
  const anchors: Pair[] = [
    ...Array.from({ length: head }, (_, i): Pair => [i, i]),
    ...sameItems(middle(before), middle(after)).map(([i, j]): Pair => [head + i, head + j]),
    // The last one is past the end of both lists.
    ...Array.from({ length: tail + 1 }, (_, i): Pair => [end(before, i), end(after, i)]),
  ]
  const matches = after.map((): number | undefined => undefined)
  let [fromBefore, fromAfter] = [0, 0]
  for (const [toBefore, toAfter] of anchors) {
    for (const [i, j] of changedItems(before.slice(fromBefore, toBefore), after.slice(fromAfter, toAfter)))
      matches[fromAfter + j] = fromBefore + i
    if (toAfter < after.length) matches[toAfter] = toBefore
    ;[fromBefore, fromAfter] = [toBefore + 1, toAfter + 1]
  }
  return matches
}
