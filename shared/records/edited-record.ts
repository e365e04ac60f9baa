import { setIfUndefined } from 'lib0/map'
import { readJson } from '../json.ts'
import { randomId } from '../level/id.ts'
import { inReadingOrder, type StoredLeaf } from './first-format.ts'
import { kinds } from './kinds/kinds.ts'
import { layOver, leafChanges, REMOVED, type LeafChange } from './shapes/leaf-changes.ts'
import {
  fieldOf,
  flatFields,
  nameOf,
  parseField,
  parseRecord,
  withFields,
  type LevelRecord,
} from './record.ts'
import { whole, type Shape } from './shapes/shape.ts'
import type { Tree } from './shapes/tree.ts'

/** One field that has leaves stored over it. */
interface EditedField {
  leaves: StoredLeaf[]
  tree: Tree | undefined
  /** Undefined if the leaves break the field's schema. */
  sound: { value: unknown } | undefined
}

const sameLeaves = (a: readonly StoredLeaf[], b: readonly StoredLeaf[]): boolean =>
  a.length === b.length && a.every(({ path, json }, i) => path === b[i]!.path && json === b[i]!.json)

/** A layer that has become one of another type starts from that type's defaults. */
function ofStoredType(created: LevelRecord, leaves: readonly StoredLeaf[]): LevelRecord {
  const leaf = leaves.find(({ path }) => path[0] === 'type' && path.length === 1)
  return (
    (leaf && parseRecord(nameOf(created), { ...flatFields(created), type: readJson(leaf.json) })) ?? created
  )
}

/**
 * A record as it was created, with the leaves that have been stored over it since. Reading is total: a field whose
 * leaves break the schema reads as it was created, on every replica.
 */
export class EditedRecord {
  readonly now: LevelRecord
  private readonly base: LevelRecord
  /** The fields that are divided and have leaves. Whole ones are quick to read again. */
  private divided: Map<string, EditedField> | undefined

  /** What has not changed since an `earlier` reading is taken from it. */
  constructor(
    readonly created: LevelRecord,
    private readonly leaves: readonly StoredLeaf[],
    earlier?: EditedRecord,
  ) {
    this.now = this.base = created
    if (leaves.length === 0) return
    this.base = ofStoredType(created, leaves)
    const values = new Map<string, unknown>()
    let byField: Map<string, StoredLeaf[]> | undefined
    for (const leaf of leaves) {
      const name = String(leaf.path[0])
      if (this.shapeOf(name) !== whole)
        setIfUndefined((byField ??= new Map()), name, (): StoredLeaf[] => []).push(leaf)
      else if (leaf.path.length === 1 && leaf.format === 1) {
        const parsed = parseField(this.base, name, readJson(leaf.json))
        if (parsed?.success) values.set(name, parsed.data)
      }
    }
    for (const [name, own] of byField ?? []) {
      const known = earlier?.base === this.base ? earlier.divided?.get(name) : undefined
      const field = known && sameLeaves(known.leaves, own) ? known : this.read(name, own)
      ;(this.divided ??= new Map()).set(name, field)
      if (field.sound) values.set(name, field.sound.value)
    }
    this.now = withFields(this.base, values)
  }

  /** The fields that have a leaf stored, in order of name. */
  get editedFields(): string[] {
    return [...new Set(this.leaves.map(({ path }) => String(path[0])))].sort()
  }

  /** All that is stored for a field, with what is hidden, such as the content of a removed entry. */
  stored(name: string): Tree | undefined {
    const field = this.divided?.get(name)
    return field ? field.tree : this.shapeOf(name).split(fieldOf(this.base, name))
  }

  /** The leaves to store for a field to have this value. */
  changesTo(name: string, value: unknown): Iterable<LeafChange> {
    const shape = this.shapeOf(name)
    const present = fieldOf(this.now, name)
    if (shape === whole) {
      const json = JSON.stringify(value)
      return json === JSON.stringify(present) ? [] : [{ path: [name], json: json ?? REMOVED }]
    }
    const field = this.divided?.get(name)
    const stored = this.stored(name)
    const editing = { before: stored, salt: randomId }
    const shown = field ? shape.split(present, editing) : stored
    return leafChanges({ stored, shown, wanted: shape.split(value, editing) }, [name], field && !field.sound)
  }

  private shapeOf(name: string): Shape {
    return kinds[this.created.kind].shape.branch(name)
  }

  private read(name: string, leaves: StoredLeaf[]): EditedField {
    const shape = this.shapeOf(name)
    let tree = shape.split(fieldOf(this.base, name))
    for (const { path, json } of inReadingOrder(leaves, tree))
      tree = layOver(tree, shape, path.slice(1), json)
    const parsed = parseField(this.base, name, shape.join(tree))
    return { leaves, tree, sound: parsed?.success ? { value: parsed.data } : undefined }
  }
}
