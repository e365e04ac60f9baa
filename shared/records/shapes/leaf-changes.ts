import { readJson } from '../../json.ts'
import { shapeAt, type Shape } from './shape.ts'
import { branch, keysOf, ORDER, sameTree, type Path, type Tree } from './tree.ts'

export interface Leaf {
  path: Path
  json: string
}

/** What is stored for a leaf that has gone. */
export const REMOVED = ''

/** Two steps for each level that a class property can nest, and a few to reach it. */
const LONGEST_PATH = 100

/** Undefined for text that is not a path, written in the one way that JSON writes it. */
export function readPath(text: string): Path | undefined {
  const path = readJson(text)
  const isKey = (key: unknown) => key === ORDER || typeof key === 'string' || typeof key === 'number'
  const isPath = Array.isArray(path) && path.length <= LONGEST_PATH && path.every(isKey)
  return isPath && JSON.stringify(path) === text ? path : undefined
}

/** Where a leaf of a record is stored. A list's order stands at the list's own path, if the list `holdsOrder`. */
export const storedPath = (record: Shape, path: Path): Path =>
  path.at(-1) === ORDER && shapeAt(record, path.slice(0, -1)).holdsOrder ? path.slice(0, -1) : path

/**
 * Lays a stored leaf over a tree, in place. Lay them shortest path first: one may hold a whole value that is
 * divided further, as document format 1 stored them, and the longer ones then change that value.
 */
export function layOver(tree: Tree | undefined, shape: Shape, path: Path, json: string): Tree | undefined {
  const [key, ...rest] = path.length === 0 && shape.holdsOrder ? [ORDER] : path
  if (key === undefined) return shape.split(readJson(json))
  const inner = layOver(branch(tree, key), shape.branch(key), rest, json)
  if (inner) ((tree ??= {}).branches ??= new Map()).set(key, inner)
  else tree?.branches?.delete(key)
  return tree
}

export interface LeafChange extends Leaf {
  /** The leaf is the marker of an entry that comes or goes. The entry is `fresh` if nothing was ever under its key. */
  entry?: 'fresh' | 'reused'
}

interface States {
  /** The value as it is shown. */
  shown: Tree | undefined
  /** All that is stored there, with what is hidden, such as the content of a removed entry. */
  stored: Tree | undefined
  wanted: Tree | undefined
}

/**
 * The leaves to write for a value to become another. Removing an entry takes only its marker, so that it can come
 * back with everyone's work in it. With `afresh`, what is stored is not trusted to be what is shown.
 */
export function* leafChanges(
  { shown, stored, wanted }: States,
  path: Path,
  afresh = false,
): Generator<LeafChange> {
  if (!afresh && sameTree(shown, wanted)) return
  if (shown?.marker !== undefined && !wanted)
    return yield { path: [...path, shown.marker], json: REMOVED, entry: 'reused' }
  const added = wanted?.marker !== undefined && shown?.marker === undefined && !afresh
  if (wanted?.leaf !== (afresh || added ? stored : shown)?.leaf) yield { path, json: wanted?.leaf ?? REMOVED }
  for (const key of keysOf(shown, stored, wanted)) {
    const inner = { shown: branch(shown, key), stored: branch(stored, key), wanted: branch(wanted, key) }
    const innerPath = [...path, key]
    if (added && key === wanted.marker)
      yield { path: innerPath, json: inner.wanted!.leaf!, entry: stored ? 'reused' : 'fresh' }
    // A leaf that only repeats a default would keep a value that is to go.
    else if (!wanted && inner.stored?.leaf !== undefined) yield { path: innerPath, json: REMOVED }
    else
      yield* leafChanges(afresh || added ? { ...inner, shown: undefined } : inner, innerPath, afresh || added)
  }
}
