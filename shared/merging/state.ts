import { setIfUndefined } from 'lib0/map'
import type { Cells } from '../level/cells.ts'
import { cellLayers, type LayerFields } from '../level/layer.ts'
import { makeLevel, type Level, type MapFields } from '../level/level.ts'
import type { Rect } from '../level/rect.ts'
import type { Tileset } from '../level/tileset.ts'
import { idOf, kinds, listsOf, type FieldsOf, type Kind } from '../records/kinds/kinds.ts'
import { itemsIn, ownFields } from '../records/level-records.ts'
import type { Fields } from '../records/shapes/tree.ts'

/** A record of any kind. */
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
export type Sides<Side = State> = Record<'ours' | 'base' | 'theirBase' | 'theirs', Side>

const keyOf = (kind: Kind, id: string | number) => `${kind}:${id}`
export const MAP = keyOf('map', '')
export const layerKey = (id: string): string => keyOf('layer', id)
export const tilesetKey = (slot: number): string => keyOf('tileset', slot)

/** Whether people give it its place in a list. */
export const isOrdered = ({ kind }: Item): boolean => !!kinds[kind].held && !kinds[kind].sortedBy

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
  const items: Items = new Map()
  function add(kind: Kind, item: FieldsOf<Kind>, parent: string) {
    const key = keyOf(kind, idOf(kind, item))
    items.set(key, { kind, fields: ownFields(kind, item), parent })
    for (const { kind: inner, list } of listsOf(kind, item))
      for (const one of itemsIn(item, list)) add(inner, one, key)
  }
  add('map', level, '')
  const { cells } = level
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

/** The keys of what is in each parent, in order. By default only of the kinds that people order. */
export function childrenOf(items: Items, counts = isOrdered): Map<string, string[]> {
  const children = new Map<string, string[]>()
  for (const [key, item] of items)
    if (counts(item)) setIfUndefined(children, item.parent, (): string[] => []).push(key)
  return children
}

export const mapIn = (items: Items) => items.get(MAP)!.fields as MapFields

/** It refuses a level that is past a limit. */
export function levelFrom(items: Items, cells: Cells): Level {
  const children = childrenOf(items, () => true)
  function listIn(parent: string, kind: Kind): Fields[] {
    const { sortedBy } = kinds[kind]
    const list = (children.get(parent) ?? []).filter((key) => items.get(key)!.kind === kind).map(withContents)
    return sortedBy ? list.sort((a, b) => Number(a[sortedBy]) - Number(b[sortedBy])) : list
  }
  function withContents(key: string): Fields {
    const { kind, fields } = items.get(key)!
    const lists = listsOf(kind, fields).map(({ kind: inner, list }) => [list, listIn(key, inner)] as const)
    return lists.length ? { ...fields, ...Object.fromEntries(lists) } : fields
  }
  return makeLevel({ ...withContents(MAP), cells })
}
