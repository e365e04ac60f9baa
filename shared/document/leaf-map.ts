import { setIfUndefined } from 'lib0/map'
import type * as Y from 'yjs'
import { readJson } from '../json.ts'
import { formatNeeded, type StoredLeaf } from '../records/first-format.ts'
import { readPath, type Leaf } from '../records/shapes/leaf-changes.ts'
import { kindNamed } from '../records/record.ts'
import type { Path } from '../records/shapes/tree.ts'
import { stampFormat } from './format.ts'

/*
 * All metadata is text in one flat Y.Map, so that no two people ever create one container. Its keys:
 *
 *   kind:id                  a record as it was created
 *   kind:id path             one leaf that has changed since, and that document format 1 can read
 *   kind:id path 2           one that it cannot
 *   (a leaf's key) undone    [that leaf, what undo shows in its place]; void once the leaf is another
 *   kind:id path removed     for a marker, what its thing held when it was removed
 */
const SECOND_FORMAT = ' 2'
const UNDONE = ' undone'
const REMOVAL = ' removed'

/** One leaf of one record. */
export interface LeafAddress {
  name: string
  path: Path
  /** Its `keyOf`, where that is known already. */
  key?: string
}

export const keyOf = ({ name, path, key }: LeafAddress): string => key ?? `${name} ${JSON.stringify(path)}`

const storedKey = (leaf: LeafAddress): string =>
  keyOf(leaf) + (formatNeeded(kindNamed(leaf.name), leaf.path) === 2 ? SECOND_FORMAT : '')

type Index = Map<string, Map<string, Path>>

export class LeafMap {
  private readonly map: Y.Map<unknown>
  /** By record, the keys that have held a leaf, and those that have held a removal. */
  private readonly leafKeys: Index = new Map()
  private readonly removalKeys: Index = new Map()
  private readonly undoneKeys = new Set<string>()
  /** Many records have leaves at the same few paths. */
  private readonly paths = new Map<string, Path | undefined>()

  constructor(
    private readonly doc: Y.Doc,
    private readonly onChange: (name: string, what: 'created' | 'leaf' | 'removal') => void,
  ) {
    this.map = doc.getMap('records')
    for (const key of this.map.keys()) this.touch(key)
    doc.on('beforeObserverCalls', ({ changed }) => {
      const keys = (changed as Map<unknown, Set<string | null>>).get(this.map)
      for (const key of keys ?? []) if (key !== null) this.touch(key)
    })
  }

  created(name: string): string | undefined {
    return this.text(name)
  }

  create(name: string, json: string): void {
    this.put(name, json)
  }

  /** A record's leaves, or what they would be with some of them as they were `before`. */
  of(name: string, earlier: readonly (LeafAddress & { before: string | undefined })[] = []): StoredLeaf[] {
    let keys = this.leafKeys.get(name)
    const replaced = earlier.length ? new Map(earlier.map((leaf) => [storedKey(leaf), leaf])) : undefined
    for (const [key, { path }] of replaced ?? []) if (!keys?.has(key)) keys = new Map(keys).set(key, path)
    const leaves: StoredLeaf[] = []
    for (const [key, path] of keys ?? []) {
      const json = replaced?.has(key) ? replaced.get(key)!.before : this.shown(key)
      if (json !== undefined) leaves.push({ path, json, format: key.endsWith(SECOND_FORMAT) ? 2 : 1 })
    }
    return leaves
  }

  get(leaf: LeafAddress): string | undefined {
    return this.shown(storedKey(leaf))
  }

  set(leaf: LeafAddress, json: string | undefined): void {
    const key = storedKey(leaf)
    if (key.endsWith(SECOND_FORMAT)) stampFormat(this.doc, 2)
    if (this.undoneKeys.has(key)) this.put(key + UNDONE, undefined)
    this.put(key, json)
  }

  /** As `set`, but a teammate's change to the leaf wins over it, even one that is still on its way. */
  revert(leaf: LeafAddress, json: string | undefined): void {
    const key = storedKey(leaf)
    const stored = this.text(key)
    if (stored === undefined || json === undefined) return this.set(leaf, json)
    if (json !== stored) stampFormat(this.doc, 2)
    this.put(key + UNDONE, json === stored ? undefined : JSON.stringify([stored, json]))
  }

  /** The records that may have removals. */
  get namesWithRemovals(): Iterable<string> {
    return this.removalKeys.keys()
  }

  removalsOf(name: string): Leaf[] {
    const removals: Leaf[] = []
    for (const [key, path] of this.removalKeys.get(name) ?? []) {
      const json = this.text(key)
      if (json !== undefined) removals.push({ path, json })
    }
    return removals
  }

  setRemoval(marker: LeafAddress, json: string | undefined): void {
    const key = keyOf(marker) + REMOVAL
    if (this.text(key) !== json) this.put(key, json)
  }

  private shown(key: string): string | undefined {
    const stored = this.text(key)
    const undone = stored !== undefined && this.undoneKeys.has(key) && readJson(this.text(key + UNDONE))
    return Array.isArray(undone) && undone[0] === stored && typeof undone[1] === 'string' ? undone[1] : stored
  }

  private text(key: string): string | undefined {
    const value = this.map.get(key)
    return typeof value === 'string' ? value : undefined
  }

  private put(key: string, text: string | undefined): void {
    if (text !== undefined) this.map.set(key, text)
    else if (this.map.has(key)) this.map.delete(key)
    else return
    this.touch(key)
  }

  private touch(key: string): void {
    const space = key.indexOf(' ')
    if (space < 0) return this.onChange(key, 'created')
    const name = key.slice(0, space)
    if (key.endsWith(UNDONE)) this.undoneKeys.add(key.slice(0, -UNDONE.length))
    const isRemoval = key.endsWith(REMOVAL)
    const isLeaf = key.endsWith(']') || key.endsWith(`]${SECOND_FORMAT}`)
    const text = key.slice(space + 1, key.lastIndexOf(']') + 1)
    const path = (isRemoval || isLeaf) && setIfUndefined(this.paths, text, () => readPath(text))
    if (path)
      setIfUndefined(isRemoval ? this.removalKeys : this.leafKeys, name, () => new Map<string, Path>()).set(
        key,
        path,
      )
    this.onChange(name, isRemoval ? 'removal' : 'leaf')
  }
}
