import { flatten, unflatten } from '../document/leaves.ts'
import type { FieldsOf, Kind } from '../document/records.ts'

/** The steps from a record to one thing in it that can change by itself, such as `['properties', 'hp']`. */
export type Path = readonly (string | number)[]

/** Where two states of one record differ. */
export function changedPaths<K extends Kind>(_kind: K, before: FieldsOf<K>, after: FieldsOf<K>): Path[] {
  if (before === after || JSON.stringify(before) === JSON.stringify(after)) return []
  const [a, b] = [flatten(before), flatten(after)]
  return [...new Set([...a.keys(), ...b.keys()])]
    .filter((path) => a.get(path) !== b.get(path))
    .map((path) => JSON.parse(path) as Path)
}

export interface FieldFork<K extends Kind> {
  /** What both sides started from. */
  base: FieldsOf<K>
  /** The base as the other side saw it, without whatever its format could not carry. */
  seen: FieldsOf<K>
  theirs: FieldsOf<K>
}

/**
 * Makes the other side's changes to one record of ours, at the paths that `takes` allows. Where both sides
 * changed one thing, ours stays and the path is a conflict. The result is still to be checked by its schema.
 */
export function mergeFields<K extends Kind>(
  kind: K,
  ours: FieldsOf<K>,
  { base, seen, theirs }: FieldFork<K>,
  takes: (path: Path) => boolean = () => true,
): { fields: FieldsOf<K>; changes: Path[]; conflicts: Path[] } {
  const [original, wanted, leaves] = [flatten(base), flatten(theirs), flatten(ours)]
  const changes: Path[] = []
  const conflicts: Path[] = []
  for (const path of changedPaths(kind, seen, theirs).filter(takes)) {
    const key = JSON.stringify(path)
    const value = wanted.get(key)
    if (leaves.get(key) === value) continue
    if (leaves.get(key) !== original.get(key)) {
      conflicts.push(path)
      continue
    }
    if (value === undefined) leaves.delete(key)
    else leaves.set(key, value)
    changes.push(path)
  }
  return { fields: unflatten(leaves) as FieldsOf<K>, changes, conflicts }
}
