/** Comparing every item with every other stops being quick here. Past it, items are paired by position. */
const MOST_COMPARISONS = 250_000

type Pair = [before: number, after: number]

/** The longest run of items that both lists have in the same order. */
function commonItems(before: readonly string[], after: readonly string[]): Pair[] {
  if (before.length * after.length > MOST_COMPARISONS) return []
  const lengths = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1))
  const [down, across] = [
    (i: number, j: number) => lengths[i + 1]![j]!,
    (i: number, j: number) => lengths[i]![j + 1]!,
  ]
  for (let i = before.length - 1; i >= 0; i--)
    for (let j = after.length - 1; j >= 0; j--)
      lengths[i]![j] = before[i] === after[j] ? down(i, j + 1) + 1 : Math.max(down(i, j), across(i, j))
  const pairs: Pair[] = []
  for (let [i, j] = [0, 0]; i < before.length && j < after.length;) {
    if (before[i] === after[j]) pairs.push([i++, j++])
    else if (down(i, j) >= across(i, j)) i++
    else j++
  }
  return pairs
}

/**
 * For each item of a changed list, the index that it had before, or undefined if it is new. Items that did not
 * change anchor the rest: between two anchors, items are taken to have been changed where they stand.
 */
export function matchItems(before: readonly string[], after: readonly string[]): (number | undefined)[] {
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shorter && before[head] === after[head]) head++
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  const middle = (items: readonly string[]) => items.slice(head, items.length - tail)
  const anchors: Pair[] = [
    ...commonItems(middle(before), middle(after)).map(([i, j]): Pair => [head + i, head + j]),
    [before.length - tail, after.length - tail],
  ]
  const matches = after.map((): number | undefined => undefined)
  let [i, j] = [0, 0]
  for (const [nextBefore, nextAfter] of anchors) {
    while (i < nextBefore && j < nextAfter) matches[j++] = i++
    ;[i, j] = [nextBefore, nextAfter]
  }
  while (j < after.length) matches[j++] = i++
  return matches
}
