import { whole, within, type Shape } from './shape.ts'
import { branch, isFields, leafOf, ORDER, treeOf, type Fields, type Key, type Tree } from './tree.ts'

type Name = string | number

const isName = (key: unknown): key is Name => typeof key === 'string' || typeof key === 'number'

export const compareNames = (a: Name, b: Name): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : String(a) < String(b) ? -1 : 1

interface Options {
  /** The field that names an entry. */
  by: string
  entry: Shape
  /**
   * Whether an entry only describes something that is there anyway, as a tile of a sheet does. Nobody adds or
   * removes such an entry: it is listed for as long as anyone has something in it.
   */
  describes?: (tree: Tree | undefined) => boolean
  compare?: (a: Name, b: Name) => number
  holdsOrder?: boolean
}

/** A list whose entries have names of their own. Its order is a leaf, which a sorted list does without. */
export function keyedList({ by, entry, describes, compare = compareNames, holdsOrder }: Options): Shape {
  function withName(tree: Tree | undefined): Tree | undefined {
    if (!tree?.branches) return tree
    if (!describes?.(tree)) return { ...tree, marker: by }
    if (tree.branches.size > 1) tree.branches.delete(by)
    return tree
  }

  function joinEntry(name: Name, tree: Tree): Fields[] {
    const value = entry.join(tree)
    if (!isFields(value)) return []
    return describes?.(tree) ? [{ ...value, [by]: name }] : value[by] === name ? [value] : []
  }

  return {
    holdsOrder,
    split(value, editing) {
      const entries = (Array.isArray(value) ? value : []).filter(
        (one): one is Record<string, Name> => isFields(one) && isName(one[by]),
      )
      const names = entries.map((one) => one[by]!)
      const sorted = names.every((name, i) => i === 0 || compare(names[i - 1]!, name) <= 0)
      return treeOf([
        ...entries.map(
          (one, i) => [names[i]!, withName(entry.split(one, within(editing, names[i]!)))] as const,
        ),
        [ORDER, sorted ? undefined : leafOf(names)],
      ])
    },
    join(tree) {
      const order = whole.join(branch(tree, ORDER))
      const places = new Map<unknown, number>(Array.isArray(order) ? order.map((name, i) => [name, i]) : [])
      const place = (name: Name) => places.get(name) ?? Number.MAX_SAFE_INTEGER
      const entries = [...(tree?.branches?.keys() ?? [])]
        .filter(isName)
        .sort((a, b) => place(a) - place(b) || compare(a, b))
        .flatMap((name) => joinEntry(name, branch(tree, name)!))
      return entries.length ? entries : undefined
    },
    branch: (key: Key) => (key === ORDER ? whole : entry),
  }
}
