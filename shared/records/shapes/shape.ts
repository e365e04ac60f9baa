import { readJson } from '../../json.ts'
import { branch, isFields, leafOf, treeOf, type Fields, type Key, type Path, type Tree } from './tree.ts'

/** What is known of a value that is being changed. A value as its record was created has none of this. */
export interface Editing {
  /** The value before the change. Entries that are still there keep the keys that they have in it. */
  before: Tree | undefined
  /** Letters and digits that keep the key of a new entry apart from those that other people add. */
  salt: (entry: unknown) => string
}

export const within = (editing: Editing | undefined, key: Key): Editing | undefined =>
  editing && { salt: editing.salt, before: branch(editing.before, key) }

/** How one kind of value divides into a tree. Both ways are total: what makes no sense is left out. */
export interface Shape {
  split(value: unknown, editing?: Editing): Tree | undefined
  /** Undefined if nothing is there. The value is still to be checked by its schema. */
  join(tree: Tree | undefined): unknown
  branch(key: Key): Shape
  /** A leaf that is stored at this list's own path is its order, and not the whole list. */
  holdsOrder?: boolean
}

export const shapeAt = (shape: Shape, path: Path): Shape =>
  path.reduce((inner, key) => inner.branch(key), shape)

/** A value that changes as one piece. */
export const whole: Shape = {
  split: leafOf,
  join: (tree) => readJson(tree?.leaf),
  branch: () => whole,
}

/**
 * An object whose fields change one by one. Those that `shapes` does not name are whole. A field that has its
 * value from `defaults` is not written, so it cannot overwrite what someone else gave it at the same time.
 */
export function fields(shapes: Record<string, Shape> = {}, defaults: Fields = {}): Shape {
  const byName = new Map<Key, Shape>(Object.entries(shapes))
  const shapeOf = (key: Key) => byName.get(key) ?? whole
  return {
    split: (value, editing) =>
      treeOf(
        Object.entries(isFields(value) ? value : {})
          .filter(([name, inner]) => inner !== defaults[name])
          .map(([name, inner]) => [name, shapeOf(name).split(inner, within(editing, name))]),
      ),
    join(tree) {
      const joined = Array.from(
        tree?.branches ?? [],
        ([key, inner]) => [key, shapeOf(key).join(inner)] as const,
      )
      const present = joined.filter(([key, value]) => key && value !== undefined)
      return present.length ? { ...defaults, ...Object.fromEntries(present) } : undefined
    },
    branch: shapeOf,
  }
}

/** An object that is rearranged before it is divided, and put back afterwards. */
export const rearranged = (
  shape: Shape,
  to: (value: Fields) => Fields,
  from: (value: Fields) => Fields,
): Shape => ({
  ...shape,
  split: (value, editing) => (isFields(value) ? shape.split(to(value), editing) : undefined),
  join(tree) {
    const value = shape.join(tree)
    return isFields(value) ? from(value) : undefined
  },
})
