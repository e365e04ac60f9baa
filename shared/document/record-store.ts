import type * as Y from 'yjs'
import type * as z from 'zod/mini'
import { readJson } from '../json.ts'
import { EditedRecord } from '../records/edited-record.ts'
import { kinds, type Kind } from '../records/kinds/kinds.ts'
import { storedPath, type LeafChange } from '../records/shapes/leaf-changes.ts'
import {
  differingFields,
  fieldOf,
  kindNamed,
  nameOf,
  parseField,
  parseRecord,
  recordJson,
  type LevelRecord,
} from '../records/record.ts'
import type { RecordChange, RecordSource } from '../records/level-builder.ts'
import { DELETED, isRecordMarker } from '../records/markers.ts'
import { ORDER } from '../records/shapes/tree.ts'
import { Signal } from '../signal.ts'
import { keyOf, LeafMap, type LeafAddress } from './leaf-map.ts'
import { refuse } from './messages.ts'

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

/** The document's records: each as it was created, with the leaves that have changed since. */
export class RecordStore implements RecordSource {
  readonly leaves: LeafMap
  /** Gives the name of a record each time that something is stored about it. */
  readonly changed = new Signal<string>()
  /** A record is read when it is first asked for. */
  private readonly known = new Map<string, { record: EditedRecord; stale: boolean }>()
  /** By kind and name, the records that `takeChanges` has yet to tell of, as it last told of them. */
  private readonly untold = new Map(
    Object.keys(kinds).map((kind) => [kind, new Map<string, LevelRecord | undefined>()]),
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

  takeChanges(kind: Kind, most: number): RecordChange[] {
    const untold = this.untold.get(kind)!
    const changes: RecordChange[] = []
    for (const [name, before] of untold) {
      untold.delete(name)
      if (changes.push({ before, now: this.read(name)?.now }) >= most) break
    }
    return changes
  }

  /** Deleted records too. */
  get<K extends Kind>(kind: K, id: string): LevelRecord<K> | undefined {
    return this.read(nameOf({ kind, id }))?.now as LevelRecord<K> | undefined
  }

  read(name: string): EditedRecord | undefined {
    const known = this.known.get(name)
    if (known && !known.stale) return known.record
    const created = known?.record.created ?? parseRecord(name, readJson(this.leaves.created(name)))
    if (!created) return undefined
    const record = new EditedRecord(created, this.leaves.of(name), known?.record)
    this.known.set(name, { record, stale: false })
    return record
  }

  /** The record as it would be with these edits taken back. */
  without(name: string, edits: readonly LeafEdit[]): LevelRecord | undefined {
    const record = this.read(name)
    return record && new EditedRecord(record.created, this.leaves.of(name, edits), record).now
  }

  /** Makes a record so, writing only the leaves that differ. It refuses fields that the schema does not allow. */
  put(record: LevelRecord): LeafEdit[] {
    const edited = this.read(nameOf(record))
    if (!edited) return [this.create(record)]
    const changes: LeafChange[] = []
    for (const field of differingFields(edited.now, record)) {
      const parsed = parseField(record, field, fieldOf(record, field))
      if (parsed) for (const change of edited.changesTo(field, checked(parsed, [field]))) changes.push(change)
    }
    return changes.map((change) => this.write(record, change))
  }

  write(record: LevelRecord, { path, json, entry }: LeafChange): LeafEdit {
    const { shape } = kinds[record.kind]
    const leaf = { name: nameOf(record), path: storedPath(shape, path) }
    const edit: LeafEdit = {
      name: leaf.name,
      path: leaf.path,
      key: keyOf(leaf),
      before: undefined,
      after: json,
      isOrder: path.at(-1) === ORDER,
      entry: isRecordMarker(path) ? 'reused' : entry,
    }
    edit.before = this.leaves.get(edit)
    this.leaves.set(edit, json)
    return edit
  }

  /** The record, then each layer that it is in, innermost first. Deleted ones too. */
  withHolders(name: string): LevelRecord[] {
    const all: LevelRecord[] = []
    let record = this.read(name)?.now
    for (; record && !all.includes(record); record = this.get('layer', record.place.parent)) all.push(record)
    return all
  }

  private create(record: LevelRecord): LeafEdit {
    const name = nameOf(record)
    const fields = checked(kinds[record.kind].schema.safeParse(record.fields)) as LevelRecord['fields']
    this.leaves.create(name, recordJson({ ...record, fields }))
    const marker = { name, path: DELETED }
    return { ...marker, key: keyOf(marker), before: 'true', after: undefined, entry: 'fresh' }
  }

  private touch(name: string, created: boolean): void {
    const known = this.known.get(name)
    const untold = this.untold.get(kindNamed(name))
    if (!untold?.has(name)) untold?.set(name, known?.record.now)
    if (created) this.known.delete(name)
    else if (known) known.stale = true
  }
}
