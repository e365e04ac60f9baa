import { randomId } from '../level/id.ts'
import { checksum } from './checksum.ts'
import { kinds, type FieldsOf, type Kind } from './kinds/kinds.ts'
import type { Editing } from './shapes/shape.ts'
import {
  branch,
  keysOf,
  ORDER,
  sameTree,
  signature,
  treeOf,
  type Fields,
  type Path,
  type Tree,
} from './shapes/tree.ts'

export type { Path }

/** Two states of a record that went their own ways from one. */
export interface FieldFork<K extends Kind> {
  /** What both sides started from. */
  base: FieldsOf<K>
  /** The base as the other side saw it, without whatever its format could not carry. */
  theirBase: FieldsOf<K>
  theirs: FieldsOf<K>
}

type Trees = Record<'ours' | 'base' | 'theirBase' | 'theirs', Tree | undefined>

interface Rules {
  salt: Editing['salt']
  takes(path: Path): boolean
  /** The other side's change stands even where we changed the same thing. */
  overrides: boolean
}

/** Whether both lists have the entries that they share in one order. */
function sameOrder(a: Tree | undefined, b: Tree | undefined): boolean {
  const shared = (tree: Tree | undefined, other: Tree | undefined) =>
    JSON.stringify([...keysOf(tree)].filter((key) => key !== ORDER && branch(other, key)))
  return shared(a, b) === shared(b, a)
}

class Merge {
  readonly changes: Path[] = []
  readonly conflicts: Path[] = []

  constructor(private readonly rules: Rules) {}

  of(trees: Trees, path: Path): Tree | undefined {
    const { ours, base, theirBase, theirs } = trees
    if (sameTree(theirBase, theirs) || sameTree(ours, theirs)) return ours
    const all = [ours, base, theirBase, theirs]
    const isLeaf = all.some((tree) => tree?.leaf !== undefined)
    const comesOrGoes = all.some((tree) => tree?.marker !== undefined) && !(ours && theirs)
    if (isLeaf || comesOrGoes) return this.ofPiece(trees, path)
    const hasTheirOrder = !this.wasOnlySorted(theirs, path)
    const branches = [...keysOf(ours, theirBase, theirs)].map((key) => {
      if (key === ORDER) return [key, hasTheirOrder ? this.orderOf(trees) : branch(ours, ORDER)] as const
      const [a, b, c, d] = all.map((tree) => branch(tree, key))
      return [key, this.of({ ours: a, base: b, theirBase: c, theirs: d }, [...path, key])] as const
    })
    if (hasTheirOrder && !sameOrder(theirBase, theirs) && !sameOrder(ours, theirs) && this.rules.takes(path))
      this.changes.push(path)
    return treeOf(branches)
  }

  private ofPiece({ ours, base, theirBase, theirs }: Trees, path: Path): Tree | undefined {
    if (!this.rules.takes(path)) return ours
    const weRemoved = !ours && theirBase?.marker !== undefined
    const clashes = !sameTree(ours, base) && (weRemoved || !this.rules.overrides)
    ;(clashes ? this.conflicts : this.changes).push(path)
    return clashes ? ours : theirs
  }

  /** Tiled sorts properties by name whenever it saves, so in a file that order is nobody's edit. */
  private wasOnlySorted(theirs: Tree | undefined, path: Path): boolean {
    return !this.rules.overrides && path.includes('properties') && !branch(theirs, ORDER)
  }

  /** Entries that an order does not name come after those that it does. */
  private orderOf({ ours, base, theirBase, theirs }: Trees): Tree | undefined {
    const weChanged = !sameTree(branch(ours, ORDER), branch(base, ORDER))
    return branch(weChanged && sameOrder(theirBase, theirs) ? ours : theirs, ORDER)
  }
}

function merged<K extends Kind>(kind: K, ours: FieldsOf<K>, fork: FieldFork<K>, rules: Rules) {
  const merge = new Merge(rules)
  const [own, base, theirBase, theirs] = [ours, fork.base, fork.theirBase, fork.theirs] as [
    Fields,
    Fields,
    Fields,
    Fields,
  ]
  const fields = { ...own }
  for (const name of Object.keys({ ...theirBase, ...theirs })) {
    if (theirBase[name] === theirs[name]) continue
    if (rules.overrides && own[name] === theirBase[name]) {
      fields[name] = theirs[name]
      continue
    }
    const shape = kinds[kind].shape.branch(name)
    const after = (before: Tree | undefined, record: Fields) =>
      shape.split(record[name], { before, salt: rules.salt })
    const first = shape.split(base[name])
    const theirFirst = after(first, theirBase)
    const trees = {
      base: first,
      theirBase: theirFirst,
      ours: after(first, own),
      theirs: after(theirFirst, theirs),
    }
    const tree = merge.of(trees, [name])
    if (tree !== trees.ours) fields[name] = shape.join(tree)
  }
  return { fields: fields as FieldsOf<K>, changes: merge.changes, conflicts: merge.conflicts }
}

/** What both sides add alike, as when a file is pushed twice, is one entry. */
const saltByContent = (entry: unknown) => checksum(signature(entry)).toString(36)

/**
 * Makes the other side's changes to one record of ours, at the paths that `takes` allows. Where both sides
 * changed one thing, ours stays and the path is a conflict. The result is still to be checked by its schema.
 */
export const mergeFields = <K extends Kind>(
  kind: K,
  ours: FieldsOf<K>,
  fork: FieldFork<K>,
  takes: (path: Path) => boolean = () => true,
): { fields: FieldsOf<K>; changes: Path[]; conflicts: Path[] } =>
  merged(kind, ours, fork, { salt: saltByContent, takes, overrides: false })

/** Where two states of one record differ. */
export function changedPaths<K extends Kind>(kind: K, before: FieldsOf<K>, after: FieldsOf<K>): Path[] {
  if (before === after || JSON.stringify(before) === JSON.stringify(after)) return []
  return mergeFields(kind, before, { base: before, theirBase: before, theirs: after }).changes
}

/** The record as it is now, with what a person changed in the older one that they were looking at. */
export const rebased = <K extends Kind>(
  kind: K,
  now: FieldsOf<K>,
  theirBase: FieldsOf<K>,
  edited: FieldsOf<K>,
) =>
  merged(
    kind,
    now,
    { base: theirBase, theirBase, theirs: edited },
    { salt: randomId, takes: () => true, overrides: true },
  ).fields
