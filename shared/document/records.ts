import type * as Y from 'yjs'
import type * as z from 'zod/mini'
import { readJson } from '../json.ts'
import { EditedPart } from '../records/edited-part.ts'
import { kinds, type Kind } from '../records/kinds.ts'
import { storedPath, type LeafChange } from '../records/leaves.ts'
import { flatFields, kindNamed, nameOf, parseField, parsePart, partJson, type Part } from '../records/part.ts'
import { DELETED, isPartMarker } from '../records/markers.ts'
import { ORDER } from '../records/tree.ts'
import { Signal } from '../signal.ts'
import { keyOf, LeafMap, type LeafAddress } from './leaf-map.ts'
import { refuse } from './messages.ts'

export type { FieldsOf, Kind } from '../records/kinds.ts'
export type { Part, Place } from '../records/part.ts'

export interface PartChange {
  before: Part | undefined
  now: Part | undefined
}

/** A leaf that an edit has changed. Undefined stands for no leaf. */
export interface LeafEdit extends LeafAddress, Pick<LeafChange, 'entry'> {
  key: string
  before: string | undefined
  after: string | undefined
  /** It only says in which order a list's entries come. */
  isOrder?: boolean
}

function checked<Value>(parsed: z.core.util.SafeParseResult<Value>, at: readonly string[] = []): Value {
  if (parsed.success) return parsed.data
  throw refuse('bad-field', { field: [...at, ...(parsed.error.issues[0]?.path ?? [])].join('.') })
}

/** The document's parts: each as it was created, with the leaves that have changed since. */
export class Records {
  readonly leaves: LeafMap
  /** Gives the name of a part each time that something is stored about it. */
  readonly changed = new Signal<string>()
  /** A part is read when it is first asked for. */
  private readonly known = new Map<string, { part: EditedPart; stale: boolean }>()
  /** By kind and name, the parts that `takeChanges` has yet to tell of, as it last told of them. */
  private readonly untold = new Map(
    Object.keys(kinds).map((kind) => [kind, new Map<string, Part | undefined>()]),
  )

  constructor(doc: Y.Doc) {
    this.leaves = new LeafMap(doc, (name, what) => {
      if (what !== 'removal') this.touch(name, what === 'created')
      this.changed.emit(name)
    })
  }

  hasChanges(kind: Kind): boolean {
    return this.untold.get(kind)!.size > 0
  }

  /** Up to `most` of the parts of a kind that have changed since they were last taken. */
  takeChanges(kind: Kind, most: number): PartChange[] {
    const untold = this.untold.get(kind)!
    const changes: PartChange[] = []
    for (const [name, before] of untold) {
      untold.delete(name)
      if (changes.push({ before, now: this.read(name)?.now }) >= most) break
    }
    return changes
  }

  /** Deleted parts too. */
  get<K extends Kind>(kind: K, id: string): Part<K> | undefined {
    return this.read(nameOf({ kind, id }))?.now as Part<K> | undefined
  }

  read(name: string): EditedPart | undefined {
    const known = this.known.get(name)
    if (known && !known.stale) return known.part
    const created = known?.part.created ?? parsePart(name, readJson(this.leaves.created(name)))
    if (!created) return undefined
    const part = new EditedPart(created, this.leaves.of(name), known?.part)
    this.known.set(name, { part, stale: false })
    return part
  }

  /** The part as it would be with these edits taken back. */
  without(name: string, edits: readonly LeafEdit[]): Part | undefined {
    const part = this.read(name)
    return part && new EditedPart(part.created, this.leaves.of(name, edits), part).now
  }

  /** Makes a part so, writing only the leaves that differ. It refuses fields that the schema does not allow. */
  put(part: Part): LeafEdit[] {
    const edited = this.read(nameOf(part))
    if (!edited) return [this.create(part)]
    const [given, present] = [flatFields(part), flatFields(edited.now)]
    const changes: LeafChange[] = []
    for (const field in { ...present, ...given }) {
      const parsed = given[field] === present[field] ? undefined : parseField(part, field, given[field])
      if (parsed) for (const change of edited.changesTo(field, checked(parsed, [field]))) changes.push(change)
    }
    return changes.map((change) => this.write(part, change))
  }

  write(part: Part, { path, json, entry }: LeafChange): LeafEdit {
    const { shape } = kinds[part.kind]
    const leaf = { name: nameOf(part), path: storedPath(shape, path) }
    const before = this.leaves.get(leaf)
    this.leaves.set(leaf, json)
    return {
      name: leaf.name,
      path: leaf.path,
      key: keyOf(leaf),
      before,
      after: json,
      isOrder: path.at(-1) === ORDER,
      entry: isPartMarker(path) ? 'reused' : entry,
    }
  }

  /** The part, then each layer that it is in, innermost first. Deleted ones too. */
  withHolders(name: string): Part[] {
    const parts: Part[] = []
    let part = this.read(name)?.now
    for (; part && !parts.includes(part); part = this.get('layer', part.place.parent)) parts.push(part)
    return parts
  }

  private create(part: Part): LeafEdit {
    const name = nameOf(part)
    const fields = checked<Part['fields']>(kinds[part.kind].schema.safeParse(part.fields))
    this.leaves.create(name, partJson({ ...part, fields }))
    const marker = { name, path: DELETED }
    return { ...marker, key: keyOf(marker), before: 'true', after: undefined, entry: 'fresh' }
  }

  private touch(name: string, created: boolean): void {
    const known = this.known.get(name)
    const untold = this.untold.get(kindNamed(name))
    if (!untold?.has(name)) untold?.set(name, known?.part.now)
    if (created) this.known.delete(name)
    else if (known) known.stale = true
  }
}
