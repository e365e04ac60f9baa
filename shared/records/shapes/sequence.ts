import { generateKeyBetween } from 'fractional-indexing'
import { matchItems } from './match.ts'
import { isOrder, ordersBetween } from './order.ts'
import { within, type Editing, type Shape } from './shape.ts'
import { branch, signature, treeOf, type Tree } from './tree.ts'

/** The branch that marks an entry as there, and what it holds. */
export const MARKER = ''
export const MARKED = '1'

const keysSoFar: string[] = []

/** The keys of a sequence as its record was created. */
export function firstKeys(count: number): string[] {
  while (keysSoFar.length < count) keysSoFar.push(generateKeyBetween(keysSoFar.at(-1) ?? null, null))
  return keysSoFar.slice(0, count)
}

/** The keys of the entries that are there, in order. */
export const presentKeys = (tree: Tree | undefined): string[] =>
  [...(tree?.branches ?? [])]
    .flatMap(([key, entry]) => (isOrder(key) && (entry.leaf ?? branch(entry, MARKER)?.leaf) ? [key] : []))
    .sort()

/**
 * A list whose entries have no names, such as the frames of an animation. Each is stored under a fractional index
 * that no level shows, so two people can add to it at once. An edit is matched with the list before it by content.
 */
export function sequence(entry: Shape): Shape {
  function keysFor(items: unknown[], { before, salt }: Editing): string[] {
    const known = presentKeys(before)
    if (known.length === items.length && known.length <= 1) return known
    const matches = matchItems(
      known.map((key) => signature(entry.join(branch(before, key)))),
      items.map(signature),
    )
    const keys: string[] = []
    const addUpTo = (end: number, next: string | null) => {
      if (end === keys.length) return
      for (const key of ordersBetween(keys.at(-1) ?? null, next, end - keys.length, salt(items[keys.length])))
        keys.push(key)
    }
    matches.forEach((match, i) => {
      if (match === undefined) return
      addUpTo(i, known[match]!)
      keys.push(known[match]!)
    })
    addUpTo(items.length, null)
    return keys
  }

  return {
    split(value, editing) {
      const items: unknown[] = Array.isArray(value) ? value : []
      const keys = editing ? keysFor(items, editing) : firstKeys(items.length)
      return treeOf(
        keys.map((key, i) => {
          const tree = entry.split(items[i], within(editing, key))
          return [
            key,
            tree?.branches ? { branches: tree.branches.set(MARKER, { leaf: MARKED }), marker: MARKER } : tree,
          ]
        }),
      )
    },
    join(tree) {
      const items = presentKeys(tree).flatMap((key) => entry.join(branch(tree, key)) ?? [])
      return items.length ? items : undefined
    },
    branch: () => entry,
  }
}
