/**
 * A list with some items of an earlier one put back, each just after the nearest item that came before it then
 * and is in the list now. `present` must not hold any of them.
 */
export function putBack<Item extends { id: string }>(
  present: readonly Item[],
  earlier: readonly Item[],
  isReturning: (item: Item) => boolean,
): Item[] {
  const followers = new Map(present.map(({ id }) => [id, [] as Item[]]))
  const first: Item[] = []
  let run = first
  for (const item of earlier) {
    if (isReturning(item)) run.push(item)
    else run = followers.get(item.id) ?? run
  }
  return [...first, ...present.flatMap((item) => [item, ...followers.get(item.id)!])]
}
