import { generateNKeysBetween } from 'fractional-indexing'
import { equalityDeep } from 'lib0/function'
import type * as Y from 'yjs'
import type { CellEdit, Run } from '../level/cells.ts'
import { allLayers, cellLayers, findLayer, type Layer, type LayerFields } from '../level/layer.ts'
import { makeLevel, nestingOf, type Level, type MapFields } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import type { LevelObject } from '../level/object.ts'
import type { Rect } from '../level/rect.ts'
import type { Tileset } from '../level/tileset.ts'
import { idOf, kindOf } from '../records/kinds.ts'
import { rebased } from '../records/merge-fields.ts'
import { nameOf } from '../records/part.ts'
import { copyOfLayer } from '../records/references.ts'
import { Signal } from '../signal.ts'
import { draftDifference, draftRect, draftRuns, type Drafts } from './drafts.ts'
import { isNewerFormat } from './format.ts'
import { Grid, type ChangedChunks } from './grid.ts'
import { History } from './history.ts'
import { LateWork } from './late-work.ts'
import { refuse } from './messages.ts'
import { Outline, type Numbered } from './outline.ts'
import { partOf, partsOfLayer, partsOfLevel } from './parts.ts'
import type { FieldsOf, Kind, Part, Place } from './records.ts'
import { Removals } from './removals.ts'

export interface Change {
  local: boolean
  /** Something other than cells changed, so `level` is a new object. */
  meta: boolean
  /** By layer, the keys of the chunks that may have changed. */
  chunks: ChangedChunks
}

/** Where a layer goes: in which group, and above how many of the others there. By default, on top of the map. */
export interface LayerPlace {
  parent?: string
  index?: number
}

/** Asked before each new edit, and never for undo. It throws to refuse one. */
export interface Guard {
  part(before: Part | undefined, after: Part): void
  cells(layer: string): void
}

/** A level held in a Y.Doc. An edit to something that a teammate has just deleted does no harm. */
export class LevelDocument {
  readonly history: History
  guard: Guard | undefined
  /** For the server, which checks updates against it. */
  readonly grid: Grid
  private readonly outline: Outline
  private readonly removals: Removals
  private readonly changed = new Signal<Change>()

  constructor(readonly doc: Y.Doc) {
    let meta = false
    this.grid = new Grid(doc)
    this.outline = new Outline(doc, this.grid)
    this.removals = new Removals(this.outline, this.grid)
    this.history = new History(doc, this.grid, this.outline, this.removals)
    this.outline.records.changed.on(() => (meta = true))
    doc.on('afterTransaction', ({ local }) => {
      const change = { local, meta, chunks: this.grid.takeChanges() }
      meta = false
      if (change.meta || change.chunks.size > 0) this.changed.emit(change)
    })
  }

  /** Its metadata is immutable, and shares what did not change with the one before. Its cells are live. */
  get level(): Level {
    return this.outline.level
  }

  /** For the server: the level, of which only the objects may be out of date. It never has to read them all. */
  get sketch(): Level {
    return this.outline.sketch
  }

  /** Called after each transaction that changed the level. Returns a function that stops it. */
  onChange(listener: (change: Change) => void): () => void {
    return this.changed.on(listener)
  }

  /** Called just before this client writes to some chunks, undo included. Returns a function that stops it. */
  beforePaint(listener: (chunks: { layer: string; keys: number[] }) => void): () => void {
    return this.grid.patching.on(listener)
  }

  paint(layer: string, cells: Iterable<CellEdit>): void {
    this.write(layer, draftRuns(cells, this.bounds))
  }

  paintRuns(layer: string, runs: Iterable<Run>): void {
    this.write(layer, draftRuns(runs, this.bounds))
  }

  /** Cells outside the bounds are written too, to be kept until they are moved back or the map grows. */
  paintUnclipped(layer: string, runs: Iterable<Run | CellEdit>): void {
    this.write(layer, draftRuns(runs, null))
  }

  paintRect(layer: string, rect: Rect, values: ArrayLike<number>): void {
    this.write(layer, draftRect(rect, values, this.bounds))
  }

  /**
   * Makes the change that someone made to a record as they saw it, however long ago: only what differs between
   * `seen` and `fields` is written, so what others have done to it since stays.
   */
  edit<Seen extends FieldsOf<Kind>>(seen: Seen, fields: Partial<Seen>): void {
    const kind = kindOf(seen)
    const part = this.outline.records.get(kind, idOf(seen))
    if (!part) return
    const edited = { ...seen, ...fields }
    this.put({ ...part, fields: rebased(kind, part.fields, seen, edited) })
  }

  /** Follows the removed things that someone was still working on. */
  watchLateWork(): LateWork {
    return new LateWork(
      (listener) => this.onChange(listener),
      this.outline.records,
      this.removals,
      this.history,
    )
  }

  updateMap(fields: Partial<MapFields>): void {
    if (fields.bounds) makeLevel({ bounds: fields.bounds })
    this.update('map', '', fields)
  }

  addTileset(tileset: Tileset): void {
    this.put(partOf('tileset', tileset))
  }

  updateTileset(slot: number, fields: Partial<Tileset>): void {
    this.update('tileset', String(slot), fields)
  }

  removeTileset(slot: number): void {
    this.change('tileset', String(slot), { deleted: true })
  }

  /** Adds it with its objects and inner layers. The server numbers them. */
  addLayer(layer: Layer, at: LayerPlace = {}): void {
    this.history.step(() => {
      enforce('layers', allLayers(this.level).length + allLayers({ layers: [layer] }).length)
      for (const part of partsOfLayer(layer, this.placeLayer(layer, at), () => undefined)) this.add(part)
    })
  }

  updateLayer(id: string, fields: Partial<LayerFields>): void {
    this.update('layer', id, fields)
  }

  moveLayer(id: string, at: LayerPlace): void {
    const layer = findLayer(this.level, id)
    if (!layer) return
    if (at.parent && findLayer({ layers: [layer] }, at.parent)) throw refuse('into-itself')
    this.history.step(() => this.change('layer', id, { place: this.placeLayer(layer, at) }))
  }

  removeLayer(id: string): void {
    this.change('layer', id, { deleted: true })
  }

  /** Puts a copy just above the layer, and returns its id. */
  duplicateLayer(id: string, name: string): string {
    const original = findLayer(this.level, id)
    if (!original) throw refuse('no-layer', { id })
    const { copy, ids } = copyOfLayer(original)
    const duplicate = { ...copy, name }
    const { parent } = this.outline.records.get('layer', id)!.place
    const index = this.outline.siblings('layer', parent).findIndex((part) => part.id === id) + 1
    this.history.step(() => {
      this.addLayer(duplicate, { parent, index })
      for (const { id: from } of cellLayers({ layers: [original] }))
        this.write(ids.get(from)!, draftDifference(this.grid, ids.get(from)!, this.grid, from))
    })
    return duplicate.id
  }

  addObject(layer: string, object: LevelObject, index?: number): void {
    this.history.step(() =>
      this.add(partOf('object', object, this.places('object', [object.id], layer, index)[0])),
    )
  }

  updateObject(id: string, fields: Partial<LevelObject>): void {
    this.update('object', id, fields)
  }

  /** They end up next to each other, in the order given. `index` counts the other objects there. */
  moveObjects(ids: readonly string[], layer: string, index?: number): void {
    this.history.step(() =>
      this.places('object', ids, layer, index).forEach((place, i) =>
        this.change('object', ids[i]!, { place }),
      ),
    )
  }

  removeObject(id: string): void {
    this.change('object', id, { deleted: true })
  }

  findObject(id: string): { object: LevelObject; layer: string } | undefined {
    const { records } = this.outline
    const part = records.get('object', id)
    if (!part || part.deleted || records.get('layer', part.place.parent)?.deleted !== false) return undefined
    return { object: part.fields, layer: part.place.parent }
  }

  /** Edits this level into that one, as one step. Parts are matched by id, and only what differs is written. */
  become(level: Level): void {
    const { records } = this.outline
    const find = (kind: Kind, id: string) => records.get(kind, id)?.place
    const wanted = new Map([...partsOfLevel(level, find)].map((part) => [nameOf(part), part]))
    // A layer that comes back brings whatever was in it when it was deleted.
    const held = allLayers(level).flatMap(({ id, type }) =>
      this.outline.siblings(type === 'group' ? 'layer' : 'object', id),
    )
    const unwanted = [...partsOfLevel(this.level, find), ...held].filter((part) => !wanted.has(nameOf(part)))
    this.history.step(() => {
      for (const { kind, id } of unwanted) this.change(kind, id, { deleted: true })
      for (const part of wanted.values()) {
        const now = records.get(part.kind, part.id)
        const number = now && 'number' in now.fields ? { number: now.fields.number } : {}
        const next = { ...part, fields: { ...part.fields, ...number } }
        if (!equalityDeep(now, next)) this.put(next)
      }
      for (const { id } of cellLayers(level)) this.write(id, draftDifference(this.grid, id, level.cells))
    })
  }

  get unfoldedPatches(): number {
    return this.grid.unfoldedEntries
  }

  /** For the server: merges patches into about `mostChunks` chunks, and says whether any are left. */
  fold(mostChunks = Infinity): boolean {
    if (this.grid.unfoldedEntries > 0) this.grid.fold(mostChunks)
    return this.grid.unfoldedEntries > 0
  }

  /**
   * For the server: gives new layers and objects the integer ids that games see, once and for good.
   * It reads or numbers about `most` of them, and says whether there is more to do.
   */
  numberNewItems(most = Infinity): boolean {
    const { outline } = this
    const { records, unnumbered, highestNumber } = outline
    if (outline.catchUp('layer') || outline.catchUp('object', most)) return true
    if (unnumbered.size === 0) return false
    const least = records.get('map', '')?.fields.nextNumbers
    this.doc.transact(() => {
      for (const part of unnumbered) {
        if (most-- <= 0) break
        unnumbered.delete(part)
        const number = Math.max(highestNumber[part.kind] + 1, least?.[part.kind] ?? 1)
        if (number >= 2 ** 31) continue
        highestNumber[part.kind] = number
        records.put({ ...part, fields: { ...part.fields, number } })
      }
    })
    return unnumbered.size > 0
  }

  /** A newer Tileroom wrote this document, so it must be left as it is. */
  get newerFormat(): boolean {
    return [...this.doc.getMap('format').keys()].some(isNewerFormat)
  }

  private get bounds(): Rect | null {
    return this.outline.records.get('map', '')?.fields.bounds ?? null
  }

  private write(layer: string, drafts: Drafts): void {
    const type = this.outline.records.get('layer', layer)?.fields.type
    if (type !== 'tile' && type !== 'value') throw refuse('no-layer', { id: layer })
    if (drafts.size > 0) this.guard?.cells(layer)
    this.history.paint(layer, drafts)
  }

  private put(part: Part): void {
    this.guard?.part(this.outline.records.get(part.kind, part.id), part)
    this.history.write((records) => records.put(part))
  }

  private add(part: Part): void {
    if (part.kind === 'object') {
      this.outline.catchUp('object')
      enforce('objects', this.outline.counts.object + 1)
    }
    this.put({ ...part, fields: { ...part.fields, number: undefined } as FieldsOf<Kind> })
  }

  private update(kind: Kind, id: string, fields: object): void {
    const part = this.outline.records.get(kind, id)
    if (part) this.put({ ...part, fields: { ...part.fields, ...fields } })
  }

  private change(kind: Kind, id: string, state: Partial<Pick<Part, 'place' | 'deleted'>>): void {
    const part = this.outline.records.get(kind, id)
    if (part) this.put({ ...part, ...state })
  }

  private placeLayer(layer: Layer, { parent = '', index }: LayerPlace): Place {
    const around = allLayers(this.level).filter((group) => findLayer({ layers: [group] }, parent))
    enforce('nesting', around.length + nestingOf([layer]))
    return this.places('layer', [layer.id], parent, index)[0]!
  }

  /** `index` counts the others there, without the parts themselves. */
  private places(kind: Numbered, ids: readonly string[], parent: string, index = Infinity): Place[] {
    const holder = parent === '' ? 'group' : this.outline.records.get('layer', parent)?.fields.type
    if (holder !== (kind === 'layer' ? 'group' : 'object')) throw refuse('no-layer', { id: parent })
    const all = this.outline.siblings(kind, parent)
    const moving = new Set(ids.filter((id) => this.outline.records.get(kind, id)))
    const others = moving.size ? all.filter(({ id }) => !moving.has(id)) : all
    const at = Math.max(0, Math.min(index, others.length))
    const below = others[at - 1]?.place.order ?? null
    // Two people who add at once get the same order. Going between them moves the upper ones.
    let end = at
    while (end < others.length && others[end]!.place.order === below) end++
    const orders = generateNKeysBetween(below, others[end]?.place.order ?? null, ids.length + end - at)
    const places = orders.map((order) => ({ parent, order }))
    others.slice(at, end).forEach((part, i) => this.change(kind, part.id, { place: places[ids.length + i] }))
    return places.slice(0, ids.length)
  }
}
