import { setIfUndefined } from 'lib0/map'
import type * as Y from 'yjs'
import { readJson } from '../json.ts'
import { readPath, type Leaf } from '../records/leaves.ts'
import type { Path } from '../records/tree.ts'
import { stampFormat } from './format.ts'

/*
 * All metadata is text in one flat Y.Map, so that no two people ever create one container. Its keys:
 *
 *   kind:id                a part as it was created
 *   kind:id path           one leaf that has changed since
 *   kind:id path undone    [that leaf, what undo shows in its place]; void once the leaf is another
 *   kind:id path removed   for a marker, what its thing held when it was removed
 */
const UNDONE = ' undone'
const REMOVAL = ' removed'
const FORMAT_WITH_UNDONE = 2

/** One leaf of one part. */
export interface LeafAddress {
  name: string
  path: Path
}

export const keyOf = ({ name, path }: LeafAddress): string => `${name} ${JSON.stringify(path)}`

type Index = Map<string, Set<string>>

export class LeafMap {
  private readonly map: Y.Map<unknown>
  /** By part, the paths that have had a leaf, and those that have had a removal. */
  private readonly leafPaths: Index = new Map()
  private readonly removalPaths: Index = new Map()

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

  of(name: string): Leaf[] {
    return this.listed(this.leafPaths, name, (key) => this.shown(key))
  }

  get(leaf: LeafAddress): string | undefined {
    return this.shown(keyOf(leaf))
  }

  set(leaf: LeafAddress, json: string | undefined): void {
    const key = keyOf(leaf)
    this.put(key + UNDONE, undefined)
    this.put(key, json)
  }

  /** As `set`, but a teammate's change to the leaf wins over it, even one that is still on its way. */
  revert(leaf: LeafAddress, json: string | undefined): void {
    const key = keyOf(leaf)
    const stored = this.text(key)
    if (stored === undefined || json === undefined) return this.set(leaf, json)
    if (json !== stored) stampFormat(this.doc, FORMAT_WITH_UNDONE)
    this.put(key + UNDONE, json === stored ? undefined : JSON.stringify([stored, json]))
  }

  /** The parts that may have removals. */
  get namesWithRemovals(): Iterable<string> {
    return this.removalPaths.keys()
  }

  removalsOf(name: string): Leaf[] {
    return this.listed(this.removalPaths, name, (key) => this.text(key + REMOVAL))
  }

  setRemoval(marker: LeafAddress, json: string | undefined): void {
    const key = keyOf(marker) + REMOVAL
    if (this.text(key) !== json) this.put(key, json)
  }

  private listed(index: Index, name: string, read: (key: string) => string | undefined): Leaf[] {
    const leaves: Leaf[] = []
    for (const text of index.get(name) ?? []) {
      const json = read(`${name} ${text}`)
      const path = json !== undefined && readPath(text)
      if (path) leaves.push({ path, json })
    }
    return leaves
  }

  private shown(key: string): string | undefined {
    const stored = this.text(key)
    const undone = stored !== undefined && readJson(this.text(key + UNDONE))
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
    const isRemoval = key.endsWith(REMOVAL)
    const path = key.slice(space + 1, key.lastIndexOf(']') + 1)
    setIfUndefined(isRemoval ? this.removalPaths : this.leafPaths, name, () => new Set<string>()).add(path)
    this.onChange(name, isRemoval ? 'removal' : 'leaf')
  }
}
