import { randomId } from '../level/id.ts'
import { inReadingOrder, type StoredLeaf } from './first-format.ts'
import { kinds } from './kinds.ts'
import { layOver, leafChanges, REMOVED, type LeafChange } from './leaves.ts'
import { flatFields, nameOf, parsePart, type Part } from './part.ts'
import { whole, type Shape } from './shape.ts'
import type { Fields, Tree } from './tree.ts'

/**
 * A part as it was created, with the leaves that have been stored over it since. Reading is total: a field whose
 * leaves break the schema reads as it was created, on every replica.
 */
export class EditedPart {
  readonly now: Part
  private unsound: readonly string[] = []
  private trees: Map<string, Tree | undefined> | undefined

  constructor(
    readonly created: Part,
    private readonly leaves: readonly StoredLeaf[],
  ) {
    this.now = leaves.length ? this.read() : created
  }

  /** The fields that have a leaf stored, in order of name. */
  get editedFields(): string[] {
    return [...new Set(this.leaves.map(({ path }) => String(path[0])))].sort()
  }

  /** All that is stored for a field, with what is hidden, such as the content of a removed entry. */
  stored(field: string): Tree | undefined {
    if (this.trees?.has(field)) return this.trees.get(field)
    const shape = this.shapeOf(field)
    let tree = shape.split(flatFields(this.created)[field])
    const own = this.leaves.filter(({ path }) => path[0] === field)
    for (const { path, json } of inReadingOrder(own, tree)) tree = layOver(tree, shape, path.slice(1), json)
    if (tree?.branches) (this.trees ??= new Map()).set(field, tree)
    return tree
  }

  /** The leaves to store for a field to have this value. */
  changesTo(field: string, value: unknown): Iterable<LeafChange> {
    const shape = this.shapeOf(field)
    const present = flatFields(this.now)[field]
    if (shape === whole) {
      const json = JSON.stringify(value)
      return json === JSON.stringify(present) ? [] : [{ path: [field], json: json ?? REMOVED }]
    }
    const editing = { before: this.stored(field), salt: randomId }
    const states = {
      stored: editing.before,
      shown: shape.split(present, editing),
      wanted: shape.split(value, editing),
    }
    return leafChanges(states, [field], this.unsound.includes(field))
  }

  private shapeOf(field: string): Shape {
    return kinds[this.created.kind].shape.branch(field)
  }

  private read(): Part {
    const original = flatFields(this.created)
    const edited = this.editedFields.map(
      (field) => [field, this.shapeOf(field).join(this.stored(field))] as const,
    )
    const partWith = (values: typeof edited) =>
      parsePart(nameOf(this.created), { ...original, ...(Object.fromEntries(values) as Fields) })
    const part = partWith(edited)
    if (part) return part
    const sound = edited.filter((value) => partWith([value]))
    const soundPart = partWith(sound)
    this.unsound = edited.filter((value) => !soundPart || !sound.includes(value)).map(([field]) => field)
    return soundPart ?? this.created
  }
}
