import type { CellEdit, Run } from '../level/cells.ts'
import { allLayers, cellLayers, findLayer, type Layer, type LayerFields } from '../level/layer.ts'
import { makeLevel, nestingOf, type Level, type MapFields } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import type { LevelObject } from '../level/object.ts'
import type { Rect } from '../level/rect.ts'
import type { Tileset } from '../level/tileset.ts'
import { idOf, kindOf, kinds, type FieldsOf, type Kind } from '../records/kinds/kinds.ts'
import { recordsToReach } from '../records/level-changes.ts'
import { recordsOf } from '../records/level-records.ts'
import { rebased } from '../records/merge-fields.ts'
import { placesAt } from '../records/places.ts'
import { TOP, type LevelRecord, type Place } from '../records/record.ts'
import { copiesOf } from '../records/references.ts'
import { writesOfDifference, writesOfRect, writesOfRuns, type ChunkWrites } from './chunk-writes.ts'
import { LateWork } from './late-work.ts'
import { LiveLevel } from './live-level.ts'
import { refuse } from './messages.ts'
import { Removals } from './removals.ts'
import { UndoStack } from './undo-stack.ts'

export type { Change } from './live-level.ts'

/** The fields that hold no list. A list that is written back takes away what others have added since it was read. */
export type PlainFields<Fields> = Partial<Fields> & {
  [List in 'properties' | 'legend' | 'points' | 'tiles' | 'wangSets' | 'sheet']?: never
}

/** Where a layer goes: in which group, and above how many of the others there. By default, on top of the map. */
export interface LayerPlace {
  parent?: string
  index?: number
}

/** Asked before each new edit, and never for undo. It throws to refuse one. */
export interface Guard {
  record(before: LevelRecord | undefined, after: LevelRecord): void
  cells(layer: string): void
}

/** What an editor does to a level. An edit to something that a teammate has just deleted does no harm. */
export class LevelDocument extends LiveLevel {
  private readonly removals = new Removals(this.records, this.builder, this.grid)
  readonly history = new UndoStack(this.doc, this.grid, this.records, this.builder, this.removals)
  guard: Guard | undefined

  /** Called just before this client writes to some chunks, undo included. Returns a function that stops it. */
  beforePaint(listener: (chunks: { layer: string; keys: number[] }) => void): () => void {
    return this.grid.patching.on(listener)
  }

  paint(layer: string, cells: Iterable<CellEdit>): void {
    this.write(layer, writesOfRuns(cells, this.bounds))
  }

  paintRuns(layer: string, runs: Iterable<Run>): void {
    this.write(layer, writesOfRuns(runs, this.bounds))
  }

  /** Cells outside the bounds are written too, to be kept until they are moved back or the map grows. */
  paintUnclipped(layer: string, runs: Iterable<Run | CellEdit>): void {
    this.write(layer, writesOfRuns(runs, null))
  }

  paintRect(layer: string, rect: Rect, values: ArrayLike<number>): void {
    this.write(layer, writesOfRect(rect, values, this.bounds))
  }

  /**
   * Makes the change that someone made to a record as they saw it, however long ago: only what differs between
   * `seen` and `fields` is written, so what others have done to it since stays.
   */
  edit<Seen extends FieldsOf<Kind>>(seen: Seen, fields: Partial<Seen>): void {
    const kind = kindOf(seen)
    const record = this.records.get(kind, idOf(kind, seen))
    if (record) this.put({ ...record, fields: rebased(kind, record.fields, seen, { ...seen, ...fields }) })
  }

  /** Adds a record of any kind, with all that it holds. `index` counts the others in the layer, or in the map. */
  add<K extends Kind>(kind: K, item: FieldsOf<K>, { parent = '', index }: LayerPlace = {}): void {
    this.history.step(() => {
      const [place] = kinds[kind].sortedBy ? [TOP] : this.places(kind, [idOf(kind, item)], parent, index)
      for (const record of recordsOf(kind, item, place)) {
        const { limit, numbered, defaults } = kinds[record.kind]
        if (limit && defaults) enforce(limit, this.builder.count(record.kind) + 1)
        this.put(numbered ? { ...record, fields: { ...record.fields, number: undefined } } : record)
      }
    })
  }

  remove(kind: Kind, id: string): void {
    this.change(kind, id, { deleted: true })
  }

  /** Follows the removed things that someone was still working on. */
  watchLateWork(): LateWork {
    return new LateWork((listener) => this.onChange(listener), this.records, this.removals, this.history)
  }

  updateMap(fields: PlainFields<MapFields>): void {
    if (fields.bounds) makeLevel({ bounds: fields.bounds })
    this.update('map', '', fields)
  }

  addTileset(tileset: Tileset): void {
    this.add('tileset', tileset)
  }

  updateTileset(slot: number, fields: PlainFields<Tileset>): void {
    this.update('tileset', String(slot), fields)
  }

  removeTileset(slot: number): void {
    this.remove('tileset', String(slot))
  }

  /** Adds it with its objects and inner layers. The server numbers them. */
  addLayer(layer: Layer, at: LayerPlace = {}): void {
    enforce('layers', allLayers(this.structure).length + allLayers({ layers: [layer] }).length)
    this.enforceNesting(layer, at)
    this.add('layer', layer, at)
  }

  updateLayer(id: string, fields: PlainFields<LayerFields>): void {
    this.update('layer', id, fields)
  }

  moveLayer(id: string, at: LayerPlace): void {
    const layer = findLayer(this.level, id)
    if (!layer) return
    if (at.parent && findLayer({ layers: [layer] }, at.parent)) throw refuse('into-itself')
    this.enforceNesting(layer, at)
    this.move('layer', [id], at)
  }

  removeLayer(id: string): void {
    this.remove('layer', id)
  }

  /** Puts a copy just above the layer, and returns its id. */
  duplicateLayer(id: string, name: string): string {
    const original = findLayer(this.level, id)
    if (!original) throw refuse('no-layer', { id })
    const { copies, newId } = copiesOf('layer', [{ ...original, name }])
    const { parent } = this.records.get('layer', id)!.place
    const index = this.builder.siblings('layer', parent).findIndex((record) => record.id === id) + 1
    this.history.step(() => {
      this.addLayer(copies[0]!, { parent, index })
      for (const { id: from } of cellLayers({ layers: [original] })) {
        const to = newId('layer', from)
        this.write(to, writesOfDifference(this.grid, to, this.grid, from))
      }
    })
    return newId('layer', id)
  }

  addObject(layer: string, object: LevelObject, index?: number): void {
    this.add('object', object, { parent: layer, index })
  }

  updateObject(id: string, fields: PlainFields<LevelObject>): void {
    this.update('object', id, fields)
  }

  /** They end up next to each other, in the order given. `index` counts the other objects there. */
  moveObjects(ids: readonly string[], layer: string, index?: number): void {
    this.move('object', ids, { parent: layer, index })
  }

  removeObject(id: string): void {
    this.remove('object', id)
  }

  findObject(id: string): { object: LevelObject; layer: string } | undefined {
    const record = this.records.get('object', id)
    if (!record || record.deleted || this.records.get('layer', record.place.parent)?.deleted !== false)
      return undefined
    return { object: record.fields, layer: record.place.parent }
  }

  /** Edits this level into that one, as one step. Records are matched by id, and only what differs is written. */
  changeTo(level: Level): void {
    this.history.step(() => {
      for (const record of recordsToReach(level, this.records, this.builder)) this.put(record)
      for (const { id } of cellLayers(level)) this.write(id, writesOfDifference(this.grid, id, level.cells))
    })
  }

  private get bounds(): Rect | null {
    return this.records.get('map', '')?.fields.bounds ?? null
  }

  private write(layer: string, writes: ChunkWrites): void {
    const type = this.records.get('layer', layer)?.fields.type
    if (type !== 'tile' && type !== 'value') throw refuse('no-layer', { id: layer })
    if (writes.size > 0) this.guard?.cells(layer)
    this.history.paint(layer, writes)
  }

  private put(record: LevelRecord): void {
    this.guard?.record(this.records.get(record.kind, record.id), record)
    this.history.write((records) => records.put(record))
  }

  private update(kind: Kind, id: string, fields: object): void {
    const record = this.records.get(kind, id)
    if (record) this.put({ ...record, fields: { ...record.fields, ...fields } })
  }

  private change(kind: Kind, id: string, state: Partial<Pick<LevelRecord, 'place' | 'deleted'>>): void {
    const record = this.records.get(kind, id)
    if (record) this.put({ ...record, ...state })
  }

  private move(kind: Kind, ids: readonly string[], { parent = '', index }: LayerPlace): void {
    this.history.step(() =>
      this.places(kind, ids, parent, index).forEach((place, i) => this.change(kind, ids[i]!, { place })),
    )
  }

  private enforceNesting(layer: Layer, { parent = '' }: LayerPlace): void {
    const around = allLayers(this.structure).filter((group) => findLayer({ layers: [group] }, parent))
    enforce('nesting', around.length + nestingOf([layer]))
  }

  /** Makes room for some records. `index` counts the others there, without these. */
  private places(kind: Kind, ids: readonly string[], parent: string, index = Infinity): Place[] {
    const holder = parent === '' ? 'map' : this.records.get('layer', parent)?.fields.type
    if (!kinds[kind].held?.by.includes(holder ?? '')) throw refuse('no-layer', { id: parent })
    const all = this.builder.siblings(kind, parent)
    const moving = new Set(ids.filter((id) => this.records.get(kind, id)))
    const others = moving.size ? all.filter(({ id }) => !moving.has(id)) : all
    const { places, displaced } = placesAt(others, parent, index, ids.length)
    for (const record of displaced) this.put(record)
    return places
  }
}
