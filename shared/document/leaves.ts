import { setIfUndefined } from 'lib0/map'
import { readJson } from '../json.ts'

/**
 * A record taken apart into the pieces that people can change independently: a JSON path, and the JSON of the
 * value there. Changes to different leaves merge; of two changes to one leaf, one wins.
 */
export type Leaves = Map<string, string>

export type Fields = Record<string, unknown>
type Key = string | number
type Leaf = [path: Key[], value: unknown]

/** The lists whose entries merge one by one, with the field that names an entry. A property is one leaf. */
const KEYED = new Map([
  ['properties', { by: 'name', whole: true }],
  ['tiles', { by: 'id', whole: false }],
  ['wangSets', { by: 'id', whole: false }],
])

const compareKeys = (a: Key, b: Key): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : String(a) < String(b) ? -1 : 1

export const leafPath = (...path: Key[]): string => JSON.stringify(path)

/** A keyed list's own leaf is its order, and is left out when the list is sorted. */
export function flatten(record: object, path: Key[] = [], leaves: Leaves = new Map()): Leaves {
  for (const [field, value] of Object.entries(record)) {
    const keyed = KEYED.get(field)
    if (!keyed || value === undefined) {
      if (value !== undefined) leaves.set(leafPath(...path, field), JSON.stringify(value))
      continue
    }
    const entries = value as Fields[]
    const keys = entries.map((entry) => entry[keyed.by] as Key)
    if (keys.some((key, i) => i > 0 && compareKeys(keys[i - 1]!, key) > 0)) {
      leaves.set(leafPath(...path, field), JSON.stringify(keys))
    }
    entries.forEach((entry, i) => {
      if (keyed.whole) leaves.set(leafPath(...path, field, keys[i]!), JSON.stringify(entry))
      else flatten(entry, [...path, field, keys[i]!], leaves)
    })
  }
  return leaves
}

const isPath = (path: unknown): path is Key[] =>
  Array.isArray(path) &&
  path.length <= 8 &&
  path.every((key) => typeof key === 'string' || typeof key === 'number')

/** The field of the record that a leaf is in. */
export function fieldOf(path: string): string {
  const steps = readJson(path)
  return isPath(steps) ? String(steps[0]) : ''
}

/** The record again, still to be checked by its schema. Leaves that make no sense are left out. */
export function unflatten(leaves: Leaves): Fields {
  const parsed = [...leaves].map(([path, value]) => [readJson(path), readJson(value)])
  return assemble(parsed.filter((leaf): leaf is Leaf => isPath(leaf[0]) && leaf[1] !== undefined))
}

/** Groups leaves by the first step of their path, and takes that step off. */
function branches(leaves: Leaf[]): Map<Key, Leaf[]> {
  const groups = new Map<Key, Leaf[]>()
  for (const [[first, ...rest], value] of leaves) {
    if (first === undefined) continue
    setIfUndefined(groups, first, (): Leaf[] => []).push([rest, value])
  }
  return groups
}

const ownValue = (leaves: Leaf[]): unknown => leaves.find(([path]) => path.length === 0)?.[1]

function assemble(leaves: Leaf[]): Fields {
  const fields = [...branches(leaves)].map(([field, inner]) => {
    const keyed = KEYED.get(String(field))
    if (!keyed) return [field, ownValue(inner)]
    const order = ownValue(inner)
    const places = new Map<unknown, number>(Array.isArray(order) ? order.map((key, i) => [key, i]) : [])
    const place = (key: Key) => places.get(key) ?? Number.MAX_SAFE_INTEGER
    const entries = [...branches(inner)]
      .sort(([a], [b]) => place(a) - place(b) || compareKeys(a, b))
      .map(([key, entry]) => [key, keyed.whole ? ownValue(entry) : assemble(entry)] as const)
      // An entry that one person removed stays removed, whatever another changed in it meanwhile.
      .filter(([key, entry]) => (entry as Fields | undefined)?.[keyed.by] === key)
    return [field, entries.map(([, entry]) => entry)]
  })
  return Object.fromEntries(fields) as Fields
}
