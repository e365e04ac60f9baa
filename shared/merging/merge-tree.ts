import { wasEdited } from './merge-items.ts'
import type { Report } from './report.ts'
import { childrenOf, nameOf, type Items, type Sides } from './state.ts'

function isWithin(items: Items, key: string, outer: string): boolean {
  for (let at = key; at; at = items.get(at)!.parent) if (at === outer) return true
  return false
}

/** Takes the other side's moves to another layer or group, outermost first. */
export function moveItems(items: Items, { base, theirBase, theirs }: Sides, report: Report): void {
  for (const [key, { parent }] of theirs.items) {
    const [own, before] = [items.get(key), theirBase.items.get(key)]
    if (!own || !before || parent === before.parent || parent === own.parent) continue
    const weMoved = own.parent !== (base.items.get(key) ?? before).parent
    if (!items.has(parent)) report.add('delete-conflict', { name: nameOf(theirs.items.get(parent) ?? own) })
    else if (weMoved || isWithin(items, parent, key)) report.add('move-conflict', { name: nameOf(own) })
    else {
      items.set(key, { ...own, parent })
      report.changes++
    }
  }
}

/** Takes the other side's deletions of layers and objects. A layer goes with all that is in it, or stays with it. */
export function removeItems(items: Items, { ours, base, theirBase, theirs }: Sides, report: Report): void {
  const children = childrenOf(items)
  const withContents = (key: string): string[] => [key, ...(children.get(key) ?? []).flatMap(withContents)]
  const theyDeleted = (key: string) => theirBase.items.has(key) && !theirs.items.has(key)
  const outermost = [...children].flatMap(([parent, keys]) =>
    theyDeleted(parent) ? [] : keys.filter(theyDeleted),
  )
  for (const key of outermost.filter((one) => items.has(one))) {
    const all = withContents(key)
    if (all.some((one) => !theyDeleted(one) || wasEdited(one, base, ours)))
      report.add('delete-conflict', { name: nameOf(items.get(key)!) })
    else for (const one of all) report.changes += Number(items.delete(one))
  }
}

/** The first list's order, with each item that only the second has after the one that it follows there. */
export function interleave(first: string[], second: string[]): string[] {
  const after = new Map(['', ...first].map((key): [string, string[]] => [key, []]))
  let previous = ''
  for (const key of second) {
    if (after.has(key)) previous = key
    else after.get(previous)!.push(key)
  }
  return [...after.get('')!, ...first.flatMap((key) => [key, ...after.get(key)!])]
}

/** Whether the keys that both lists have are in one order. */
export function inSameOrder(a: string[] = [], b: string[] = []): boolean {
  const shared = (list: string[], other: Set<string>) => list.filter((key) => other.has(key)).join()
  return shared(a, new Set(b)) === shared(b, new Set(a))
}

/** Gives what is in each parent our order, or the other side's if only that side changed it. */
export function orderItems(items: Items, sides: Sides, report: Report): void {
  const [ours, base] = [childrenOf(sides.ours.items), childrenOf(sides.base.items)]
  const [theirBase, theirs] = [childrenOf(sides.theirBase.items), childrenOf(sides.theirs.items)]
  for (const [parent, keys] of childrenOf(items)) {
    const present = (list: string[] = []) => list.filter((key) => items.get(key)?.parent === parent)
    const [own, wanted] = [present(ours.get(parent)), present(theirs.get(parent))]
    const theyReordered = !inSameOrder(theirBase.get(parent), wanted) && !inSameOrder(own, wanted)
    const takesTheirs = theyReordered && inSameOrder(base.get(parent), own)
    if (takesTheirs) report.changes++
    else if (theyReordered) report.add('order-conflict', { name: nameOf(items.get(parent)!) })
    const order = takesTheirs ? interleave(wanted, own) : interleave(own, wanted)
    for (const key of new Set([...order, ...keys])) {
      const item = items.get(key)!
      items.delete(key)
      items.set(key, item)
    }
  }
}
