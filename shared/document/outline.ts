import { setIfUndefined } from 'lib0/map'
import type * as Y from 'yjs'
import type { Cells } from '../level/cells.ts'
import type { Layer } from '../level/layer.ts'
import { mapFieldsSchema, type Level } from '../level/level.ts'
import { limits } from '../level/limits.ts'
import { countLeading } from '../search.ts'
import { Records, type Kind, type Part, type PartChange } from './records.ts'

export type Numbered = 'layer' | 'object'

const NO_FIELDS = mapFieldsSchema.parse({})

const comesBefore = (a: Part, b: Part): boolean =>
  a.place.order === b.place.order ? a.id < b.id : a.place.order < b.place.order

const byOrder = (a: Part, b: Part): number => (comesBefore(a, b) ? -1 : 1)

const placeAmong = (siblings: Part[], part: Part): number =>
  countLeading(siblings, (other) => comesBefore(other, part))

/** The parts that have left one list, and those that have joined it, since it was last put in order. */
interface Moves {
  gone: Set<Part>
  come: Set<Part>
}

/** Up to this many moves, shifting a list for each is quicker than sorting it. */
const FEW_MOVES = 32

function rearranged(siblings: Part[], { gone, come }: Moves): Part[] {
  if (gone.size + come.size > FEW_MOVES)
    return [...siblings.filter((part) => !gone.has(part)), ...come].sort(byOrder)
  for (const part of gone) siblings.splice(placeAmong(siblings, part), 1)
  for (const part of come) siblings.splice(placeAmong(siblings, part), 0, part)
  return siblings
}

const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i])

/** Puts a document's parts in order, and builds the `Level` from them. What did not change is reused. */
export class Outline {
  readonly records: Records
  /** These three cover what has been read. Call `catchUp` first. */
  readonly counts: Record<Kind, number> = { map: 0, tileset: 0, layer: 0, object: 0 }
  readonly highestNumber: Record<Numbered, number> = { layer: 0, object: 0 }
  readonly unnumbered = new Set<Part<Numbered>>()
  private readonly siblingLists = new Map<string, Part[]>()
  private readonly moves: Record<Kind, Map<string, Moves>> = {
    map: new Map(),
    tileset: new Map(),
    layer: new Map(),
    object: new Map(),
  }
  private readonly layerParts = new Map<string, Part<'layer'>>()
  private readonly builtLayers = new Map<string, Layer>()
  private readonly reordered = new Set<string>()
  private built: Level | undefined
  private current = false

  constructor(
    doc: Y.Doc,
    private readonly cells: Cells,
  ) {
    this.records = new Records(doc)
  }

  /** Reads up to `most` changed parts of a kind, and says whether any are left. */
  catchUp(kind: Kind, most = Infinity): boolean {
    if (!this.records.hasChanges(kind)) return false
    for (const change of this.records.takeChanges(kind, most)) this.replace(change)
    return this.records.hasChanges(kind)
  }

  /** The parts directly in a layer or group ('' for the map), bottom first. */
  siblings<K extends Kind>(kind: K, parent: string): readonly Part<K>[] {
    this.arrange(kind)
    return (this.siblingLists.get(`${kind}:${parent}`) ?? []) as Part<K>[]
  }

  get level(): Level {
    this.arrange('object')
    return this.sketch
  }

  /** The level with its objects as they were last asked for, which is quick however many there are. */
  get sketch(): Level {
    for (const kind of ['map', 'tileset', 'layer'] as const) this.arrange(kind)
    if (this.built && this.current) return this.built
    const tilesets = this.siblings('tileset', '')
      .map(({ fields }) => fields)
      .sort((a, b) => a.slot - b.slot)
    const byParent = new Map<string, Part<'layer'>[]>()
    for (const part of [...this.layerParts.values()].sort(byOrder)) {
      if (part.deleted) continue
      setIfUndefined(byParent, this.parentOf(part), (): Part<'layer'>[] => []).push(part)
    }
    const layers = this.layersIn('', byParent)
    this.current = true
    return (this.built = {
      ...(this.records.get('map', '')?.fields ?? NO_FIELDS),
      tilesets: this.built && sameItems(tilesets, this.built.tilesets) ? this.built.tilesets : tilesets,
      layers: this.built && sameItems(layers, this.built.layers) ? this.built.layers : layers,
      cells: this.cells,
    })
  }

  /** Two people can move two groups into each other. Such layers show at the top level, and do not vanish. */
  private parentOf(part: Part<'layer'>): string {
    let { parent } = part.place
    for (let depth = 0; parent !== ''; depth++) {
      const group = this.layerParts.get(parent)
      if (group?.fields.type !== 'group' || depth >= limits.nesting) return ''
      parent = group.place.parent
    }
    return part.place.parent
  }

  private layersIn(parent: string, byParent: Map<string, Part<'layer'>[]>): Layer[] {
    return (byParent.get(parent) ?? []).map((part) => {
      const { fields } = part
      const old = this.builtLayers.get(part.id)
      let layer: Layer
      if (fields.type === 'group') {
        const layers = this.layersIn(part.id, byParent)
        layer = old?.type === 'group' && sameItems(old.layers, layers) ? old : { ...fields, layers }
      } else if (fields.type === 'object') {
        const changed = this.reordered.delete(`object:${part.id}`)
        const parts = (this.siblingLists.get(`object:${part.id}`) ?? []) as Part<'object'>[]
        layer = old && !changed ? old : { ...fields, objects: parts.map((object) => object.fields) }
      } else layer = fields
      this.builtLayers.set(part.id, layer)
      return layer
    })
  }

  private arrange(kind: Kind): void {
    this.catchUp(kind)
    if (this.moves[kind].size === 0) return
    for (const [parent, moves] of this.moves[kind]) {
      const name = `${kind}:${parent}`
      this.siblingLists.set(name, rearranged(this.siblingLists.get(name) ?? [], moves))
      this.reordered.add(name)
    }
    this.moves[kind].clear()
    this.current = false
  }

  private move(part: Part, way: 1 | -1): void {
    if (part.deleted) return
    const { gone, come } = setIfUndefined(this.moves[part.kind], part.place.parent, (): Moves => ({
      gone: new Set(),
      come: new Set(),
    }))
    const [undone, done] = way > 0 ? [gone, come] : [come, gone]
    if (!undone.delete(part)) done.add(part)
    this.counts[part.kind] += way
  }

  private replace({ before, now }: PartChange): void {
    if ((now ?? before)?.kind === 'layer') this.current = false
    if (before) {
      this.move(before, -1)
      if (before.kind === 'layer')
        for (const map of [this.layerParts, this.builtLayers]) map.delete(before.id)
      this.unnumbered.delete(before as Part<Numbered>)
    }
    if (!now) return
    this.move(now, 1)
    if (now.kind === 'layer') this.layerParts.set(now.id, now as Part<'layer'>)
    if (now.kind !== 'layer' && now.kind !== 'object') return
    const part = now as Part<Numbered>
    const { number } = part.fields
    if (number !== undefined) this.highestNumber[part.kind] = Math.max(this.highestNumber[part.kind], number)
    else if (!part.deleted) this.unnumbered.add(part)
  }
}
