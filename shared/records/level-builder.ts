import { equalFlat } from 'lib0/array'
import { setIfUndefined } from 'lib0/map'
import type { Cells } from '../level/cells.ts'
import { mapFieldsSchema, type Level } from '../level/level.ts'
import { limits } from '../level/limits.ts'
import { Signal } from '../signal.ts'
import { allKinds, kinds, listsOf, type FieldsOf, type Kind } from './kinds/kinds.ts'
import type { LevelRecord } from './record.ts'
import type { Fields } from './shapes/tree.ts'
import { byOrder, SiblingLists } from './sibling-lists.ts'

export interface RecordChange {
  before: LevelRecord | undefined
  now: LevelRecord | undefined
}

/** Records that change over time. */
export interface RecordSource {
  get<K extends Kind>(kind: K, id: string): LevelRecord<K> | undefined
  hasChanges(kind: Kind): boolean
  /** Up to `most` of the records of a kind that have changed since they were last taken. */
  takeChanges(kind: Kind, most: number): RecordChange[]
}

type LayersByParent = Map<string, LevelRecord<'layer'>[]>

const NO_FIELDS = mapFieldsSchema.parse({})

/** Puts records in order, and builds the `Level` from them. What did not change is reused. */
export class LevelBuilder {
  /** Tells of each changed record as it is read. */
  readonly read = new Signal<RecordChange>()
  private readonly lists = new Map(allKinds().map((kind) => [kind, new SiblingLists()]))
  /** Deleted ones too. */
  private readonly layers = new Map<string, LevelRecord<'layer'>>()
  private readonly builtLayers = new WeakMap<LevelRecord, FieldsOf<Kind>>()
  private built: Level | undefined
  private isCurrent = false

  constructor(
    private readonly records: RecordSource,
    private readonly cells: Cells,
  ) {}

  /** Reads up to `most` changed records of a kind, and says whether any are left. */
  catchUp(kind: Kind, most = Infinity): boolean {
    if (!this.records.hasChanges(kind)) return false
    for (const change of this.records.takeChanges(kind, most)) {
      this.lists.get(kind)!.replace(change.before, change.now)
      if (kind === 'layer') this.replaceLayer(change)
      this.read.emit(change)
    }
    return this.records.hasChanges(kind)
  }

  /** How many are not deleted themselves, though the layer that they are in may be. */
  count(kind: Kind): number {
    this.catchUp(kind)
    return this.lists.get(kind)!.count
  }

  /** The records directly in a layer ('' for the map), bottom first. */
  siblings<K extends Kind>(kind: K, parent: string): readonly LevelRecord<K>[] {
    this.arrange(kind)
    return this.lists.get(kind)!.in(parent) as LevelRecord<K>[]
  }

  /** The records of every kind that are directly in a layer or in the map. */
  heldBy({ kind, id, fields }: LevelRecord): LevelRecord[] {
    return listsOf(kind, fields).flatMap((held) => this.siblings(held.kind, id))
  }

  get level(): Level {
    for (const kind of this.lists.keys()) this.arrange(kind)
    return this.build()
  }

  /** The level with its objects as they were last asked for, which is quick however many there are. */
  get structure(): Level {
    for (const kind of this.lists.keys()) if (!kinds[kind].defaults) this.arrange(kind)
    return this.build()
  }

  private arrange(kind: Kind): void {
    this.catchUp(kind)
    if (this.lists.get(kind)!.arrange()) this.isCurrent = false
  }

  private replaceLayer({ before, now }: RecordChange): void {
    this.isCurrent = false
    if (now) this.layers.set(now.id, now as LevelRecord<'layer'>)
    else if (before) this.layers.delete(before.id)
  }

  private build(): Level {
    if (this.built && this.isCurrent) return this.built
    const layers: LayersByParent = new Map()
    for (const layer of [...this.layers.values()].filter(({ deleted }) => !deleted).sort(byOrder))
      setIfUndefined(layers, this.parentOf(layer), (): LevelRecord<'layer'>[] => []).push(layer)
    const fields = this.records.get('map', '')?.fields ?? NO_FIELDS
    const lists = this.listsIn('map', '', fields, this.built, layers)
    this.isCurrent = true
    return (this.built = { ...fields, ...lists, cells: this.cells } as Level)
  }

  /** Two people can move two groups into each other. Such layers show at the top level, and do not vanish. */
  private parentOf(layer: LevelRecord<'layer'>): string {
    let { parent } = layer.place
    for (let depth = 0; parent !== ''; depth++) {
      const group = this.layers.get(parent)
      if (group?.fields.type !== 'group' || depth >= limits.nesting) return ''
      parent = group.place.parent
    }
    return layer.place.parent
  }

  /** What the map or a layer holds. A list that is as it was in the `old` item is that same list. */
  private listsIn(
    kind: Kind,
    id: string,
    fields: FieldsOf<Kind>,
    old: object | undefined,
    layers: LayersByParent,
  ): Fields {
    const lists: Fields = {}
    for (const { kind: inner, list } of listsOf(kind, fields)) {
      if (inner !== 'layer') lists[list] = this.lists.get(inner)!.fieldsIn(id)
      else {
        const items = (layers.get(id) ?? []).map((layer) => this.buildLayer(layer, layers))
        const before = (old as Fields | undefined)?.[list] as typeof items | undefined
        lists[list] = before && equalFlat(before, items) ? before : items
      }
    }
    return lists
  }

  private buildLayer(record: LevelRecord<'layer'>, layers: LayersByParent): FieldsOf<Kind> {
    const old = this.builtLayers.get(record) ?? record.fields
    const lists = this.listsIn('layer', record.id, record.fields, old, layers)
    if (Object.keys(lists).every((list) => lists[list] === (old as Fields)[list])) return old
    const layer = { ...record.fields, ...lists }
    this.builtLayers.set(record, layer)
    return layer
  }
}
