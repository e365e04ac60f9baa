import type * as Y from 'yjs'
import type { Cells } from '../level/cells.ts'
import type { Layer } from '../level/layer.ts'
import { mapFieldsSchema, type Level } from '../level/level.ts'
import { limits } from '../level/limits.ts'
import { Records, type Kind, type Part } from './records.ts'

export type Numbered = 'layer' | 'object'

const NO_FIELDS = mapFieldsSchema.parse({})

const comesBefore = (a: Part, b: Part): boolean =>
  a.place.order === b.place.order ? a.id < b.id : a.place.order < b.place.order

function placeAmong(siblings: Part[], part: Part): number {
  let [low, high] = [0, siblings.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (comesBefore(siblings[middle]!, part)) low = middle + 1
    else high = middle
  }
  return low
}

const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i])

/** Puts a document's parts in order, and builds the `Level` from them. What did not change is reused. */
export class Outline {
  readonly records: Records
  /** Parts that are not deleted. */
  readonly counts: Record<Kind, number> = { map: 0, tileset: 0, layer: 0, object: 0 }
  readonly highestNumber: Record<Numbered, number> = { layer: 0, object: 0 }
  readonly unnumbered = new Set<Part<Numbered>>()
  private readonly siblingLists = new Map<string, Part[]>()
  private readonly layerParts = new Map<string, Part<'layer'>>()
  private readonly builtLayers = new WeakMap<Part, Layer>()
  private readonly reordered = new Set<string>()
  private built: Level | undefined
  private current = false

  constructor(
    doc: Y.Doc,
    private readonly cells: Cells,
    onChange: () => void,
  ) {
    this.records = new Records(doc, (now, before) => this.replace(now, before), onChange)
  }

  /** The parts directly in a layer or group ('' for the map), bottom first. */
  siblings<K extends Kind>(kind: K, parent: string): readonly Part<K>[] {
    this.records.refresh()
    return (this.siblingLists.get(`${kind}:${parent}`) ?? []) as Part<K>[]
  }

  get level(): Level {
    this.records.refresh()
    if (this.built && this.current) return this.built
    const tilesets = this.siblings('tileset', '')
      .map(({ fields }) => fields)
      .sort((a, b) => a.slot - b.slot)
    const byParent = new Map<string, Part<'layer'>[]>()
    for (const part of [...this.layerParts.values()].sort((a, b) => (comesBefore(a, b) ? -1 : 1))) {
      if (part.deleted) continue
      const parent = this.parentOf(part)
      if (!byParent.has(parent)) byParent.set(parent, [])
      byParent.get(parent)!.push(part)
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
      const old = this.builtLayers.get(part)
      let layer: Layer
      if (fields.type === 'group') {
        const layers = this.layersIn(part.id, byParent)
        layer = old?.type === 'group' && sameItems(old.layers, layers) ? old : { ...fields, layers }
      } else if (fields.type === 'object') {
        const changed = this.reordered.delete(`object:${part.id}`)
        layer =
          old && !changed
            ? old
            : { ...fields, objects: this.siblings('object', part.id).map((o) => o.fields) }
      } else layer = fields
      this.builtLayers.set(part, layer)
      return layer
    })
  }

  private replace(now: Part | undefined, before: Part | undefined): void {
    this.current = false
    if (before) {
      if (!before.deleted) this.list(before, (siblings, at) => siblings.splice(at, 1))
      if (before.kind === 'layer') this.layerParts.delete(before.id)
      this.unnumbered.delete(before as Part<Numbered>)
    }
    if (!now) return
    if (!now.deleted) this.list(now, (siblings, at) => siblings.splice(at, 0, now))
    if (now.kind === 'layer') this.layerParts.set(now.id, now as Part<'layer'>)
    if (now.kind !== 'layer' && now.kind !== 'object') return
    const part = now as Part<Numbered>
    const { number } = part.fields
    if (number !== undefined) this.highestNumber[part.kind] = Math.max(this.highestNumber[part.kind], number)
    else if (!part.deleted) this.unnumbered.add(part)
  }

  private list(part: Part, change: (siblings: Part[], at: number) => void): void {
    const name = `${part.kind}:${part.place.parent}`
    const siblings = this.siblingLists.get(name) ?? []
    const { length } = siblings
    change(siblings, placeAmong(siblings, part))
    this.counts[part.kind] += siblings.length - length
    this.siblingLists.set(name, siblings)
    this.reordered.add(name)
  }
}
