/** A field's name, or the key of a list's entry. `ORDER` is the branch that holds a list's order. */
export type Key = string | number | null
export const ORDER = null

/** The steps from a record to one thing in it, such as `['properties', 'hp']`. */
export type Path = readonly Key[]

/**
 * A value taken apart into the pieces that people can change independently. Changes to different leaves merge;
 * of two changes to one leaf, one wins.
 */
export interface Tree {
  /** The JSON of a piece that is not divided further. */
  leaf?: string
  branches?: Map<Key, Tree>
  /** In an entry of a list: the branch without which the entry is gone, whatever its other branches hold. */
  marker?: Key
}

export const leafOf = (value: unknown): Tree | undefined =>
  value === undefined ? undefined : { leaf: JSON.stringify(value) }

export const branch = (tree: Tree | undefined, key: Key): Tree | undefined => tree?.branches?.get(key)

export const branchAt = (tree: Tree | undefined, path: Path): Tree | undefined => path.reduce(branch, tree)

/** Undefined if every branch is. */
export function treeOf(branches: Iterable<readonly [Key, Tree | undefined]>): Tree | undefined {
  const present = new Map<Key, Tree>()
  for (const [key, tree] of branches) if (tree) present.set(key, tree)
  return present.size ? { branches: present } : undefined
}

/** The keys of all their branches, each once. */
export const keysOf = (...trees: (Tree | undefined)[]): Set<Key> =>
  new Set(trees.flatMap((tree) => [...(tree?.branches?.keys() ?? [])]))

export function sameTree(a: Tree | undefined, b: Tree | undefined): boolean {
  if (a?.leaf !== b?.leaf || a?.branches?.size !== b?.branches?.size) return false
  for (const [key, inner] of a?.branches ?? []) if (!sameTree(inner, branch(b, key))) return false
  return true
}

export function* leavesOf(tree: Tree | undefined, path: Path = []): Generator<[Path, string]> {
  if (tree?.leaf !== undefined) yield [path, tree.leaf]
  for (const [key, inner] of tree?.branches ?? []) yield* leavesOf(inner, [...path, key])
}

export type Fields = Record<string, unknown>

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function tidied(_key: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.length ? value : undefined
  return isFields(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value
}

/** The same text for the same content, whatever the order of its fields, and with or without its empty lists. */
export const signature = (value: unknown): string => JSON.stringify(value, tidied) ?? ''
