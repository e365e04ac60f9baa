import { setIfUndefined } from 'lib0/map'
import type { Cells } from '../level/cells.ts'
import { cellLayers, type Layer, type LayerFields } from '../level/layer.ts'
import { makeLevel, type Level, type MapFields } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import type { Rect } from '../level/rect.ts'
import type { Tileset } from '../level/tileset.ts'
import type { FieldsOf, Kind } from '../records/kinds/kinds.ts'

/** The map's own fields, a tileset, a layer or an object. */
export interface Item {
  kind: Kind
  fields: FieldsOf<Kind>
  /** The key of the layer that holds it, or `MAP`. The map itself has ''. */
  parent: string
}

/** By key. Items that have one parent are in their order. */
export type Items = Map<string, Item>

/** A level laid flat, so that each item can be compared by itself. */
export interface State {
  items: Items
  cells: Cells
  bounds: Rect | null
}

/** What a merge looks at. */
export type Sides<Side = State> = Record<'ours' | 'base' | 'seen' | 'theirs', Side>

export const MAP = 'map'
export const layerKey = (id: string): string => `layer:${id}`
export const tilesetKey = (slot: number): string => `tileset:${slot}`

export const nameOf = ({ fields, kind }: Item): string =>
  fields.name || ('number' in fields && fields.number ? `#${fields.number}` : kind)

export const tilesetIn = (items: Items, slot: number) =>
  items.get(tilesetKey(slot))?.fields as Tileset | undefined

/** The layer that an item is, if it has cells. */
export const cellLayerOf = ({ fields }: Item): LayerFields | undefined =>
  'type' in fields && (fields.type === 'tile' || fields.type === 'value') ? fields : undefined

export const cellLayersIn = (items: Items): LayerFields[] =>
  [...items.values()].flatMap((item) => cellLayerOf(item) ?? [])

/** Parents come before what they hold. A room keeps the cells of deleted layers, and those are left out. */
export function stateOf(level: Level): State {
  const { tilesets, layers, cells, ...map } = level
  const items: Items = new Map([[MAP, { kind: 'map', fields: map, parent: '' }]])
  for (const fields of tilesets) items.set(tilesetKey(fields.slot), { kind: 'tileset', fields, parent: MAP })
  function add(layer: Layer, parent: string) {
    const {
      objects = [],
      layers: inner = [],
      ...fields
    } = { objects: undefined, layers: undefined, ...layer }
    const key = layerKey(layer.id)
    items.set(key, { kind: 'layer', fields, parent })
    for (const object of objects)
      items.set(`object:${object.id}`, { kind: 'object', fields: object, parent: key })
    for (const one of inner) add(one, key)
  }
  for (const layer of layers) add(layer, MAP)
  const present = new Set(cellLayers(level).map(({ id }) => id))
  return {
    items,
    bounds: level.bounds,
    cells: {
      keys: (id) => (present.has(id) ? cells.keys(id) : []),
      chunk: (id, key) => (present.has(id) ? cells.chunk(id, key) : undefined),
    },
  }
}

/** A layer's chunks in a list of their own. The chunks themselves are shared. */
export function chunksOf(cells: Cells, layer: string): Map<number, Uint32Array> {
  const chunks = new Map<number, Uint32Array>()
  for (const key of cells.keys(layer)) {
    const chunk = cells.chunk(layer, key)
    if (chunk) chunks.set(key, chunk)
  }
  return chunks
}

/** The keys of the layers or objects in each parent, in order. */
export function childrenOf(items: Items): Map<string, string[]> {
  const children = new Map<string, string[]>()
  for (const [key, { kind, parent }] of items)
    if (kind === 'layer' || kind === 'object') setIfUndefined(children, parent, (): string[] => []).push(key)
  return children
}

export const mapIn = (items: Items) => items.get(MAP)!.fields as MapFields

/** It refuses a level that is past a limit. */
export function levelFrom(items: Items, cells: Cells): Level {
  const children = childrenOf(items)
  const fieldsIn = (parent: string) => (children.get(parent) ?? []).map((key) => items.get(key)!.fields)
  const layersIn = (parent: string): Layer[] =>
    (fieldsIn(parent) as LayerFields[]).map((layer) => {
      if (layer.type === 'group') return { ...layer, layers: layersIn(layerKey(layer.id)) }
      return layer.type === 'object'
        ? { ...layer, objects: fieldsIn(layerKey(layer.id)) as LevelObject[] }
        : layer
    })
  const tilesets = [...items.values()]
    .flatMap(({ fields }) => ('slot' in fields ? fields : []))
    .sort((a, b) => a.slot - b.slot)
  return makeLevel({ ...mapIn(items), tilesets, layers: layersIn(MAP), cells })
}
