import { equalityDeep } from 'lib0/function'
import { setIfUndefined } from 'lib0/map'
import { CellGrid } from '../level/cells.ts'
import { allObjects, mapLayers } from '../level/extent.ts'
import { randomId } from '../level/id.ts'
import { allLayers, cellLayers, type Layer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { Property, PropertyValue } from '../level/properties.ts'
import { flagsOf, slotOf, tileCell, tileIdOf } from '../level/tile-cell.ts'
import { makeSheet, tileIdAt, tilePosition, type Tileset } from '../level/tileset.ts'

/** Pairs items with known ones by each kind of key in turn. Nothing is paired twice. */
function pair<Item>(
  items: readonly Item[],
  known: readonly Item[],
  ...keys: ((item: Item) => unknown)[]
): Map<Item, Item> {
  const pairs = new Map<Item, Item>()
  const free = new Set(known)
  for (const keyOf of keys) {
    // Last first, so that each is taken from the end of its list.
    const byKey = new Map<unknown, Item[]>()
    for (const item of [...free].reverse()) setIfUndefined(byKey, keyOf(item), (): Item[] => []).push(item)
    byKey.delete(undefined)
    for (const item of items) {
      const match = pairs.has(item) ? undefined : byKey.get(keyOf(item))?.pop()
      if (match === undefined) continue
      pairs.set(item, match)
      free.delete(match)
    }
  }
  return pairs
}

/** A tileset with the slot and the tile ids of the one that it stands for. */
function alignTileset(tileset: Tileset, known: Tileset | undefined, slot: number) {
  const sheet = tileset.sheet && known?.sheet ? makeSheet(tileset, tileset.sheet, known.sheet) : tileset.sheet
  const idOf = (id: number) => {
    const at = tileset.sheet && tilePosition(tileset.sheet, id)
    return at ? (tileIdAt(sheet!, at.x, at.y) ?? id) : id
  }
  const renumber = <Item extends { id: number }>(items: Item[]) =>
    items.map((item) => ({ ...item, id: idOf(item.id) }))
  const sets = pair(tileset.wangSets, known?.wangSets ?? [], (set) => set.name)
  const aligned: Tileset = {
    ...tileset,
    slot,
    sheet,
    tiles: renumber(tileset.tiles).map((tile) => ({
      ...tile,
      animation: tile.animation.map((frame) => ({ ...frame, tile: idOf(frame.tile) })),
    })),
    wangSets: tileset.wangSets.map((set) => ({
      ...set,
      id: sets.get(set)?.id ?? randomId(),
      tiles: renumber(set.tiles),
    })),
  }
  return { aligned, idOf }
}

/** Renames the parts of a level that was read from a file after those of the level that it came from. */
export function align(level: Level, known: Level, newSlot: () => number): Level {
  const sameTilesets = pair(
    level.tilesets,
    known.tilesets,
    ({ name }) => name,
    ({ sheet }) => sheet?.picture.hash,
  )
  const slots = new Map(
    level.tilesets.map((tileset) => {
      const match = sameTilesets.get(tileset)
      return [tileset.slot, alignTileset(tileset, match, match?.slot ?? newSlot())]
    }),
  )
  const cellOf = (cell: number) => {
    const to = cell ? slots.get(slotOf(cell)) : undefined
    return to ? tileCell(to.aligned.slot, to.idOf(tileIdOf(cell)), flagsOf(cell)) : cell
  }

  // An id that an importer made up from a number says no more than the number does.
  const lasting = ({ id }: { id: string }) => (/^[lo]\d+(-\d+)?$/.test(id) ? undefined : id)
  const typed = (key: (layer: Layer) => unknown) => (layer: Layer) =>
    key(layer) === undefined ? undefined : JSON.stringify([layer.type, key(layer)])
  const layers = pair(
    allLayers(level),
    allLayers(known),
    typed(lasting),
    typed(({ number }) => number),
    typed(({ name }) => name),
  )
  const objects = pair(
    allObjects(level),
    allObjects(known),
    lasting,
    ({ number }) => number,
    ({ id }) => id,
  )
  const layerIds = new Map(allLayers(level).map((layer) => [layer.id, layers.get(layer)?.id ?? randomId()]))
  const objectIds = new Map(
    allObjects(level).map((object) => [object.id, objects.get(object)?.id ?? randomId()]),
  )

  const relink = <Value extends PropertyValue>(property: Value): Value =>
    property.type === 'object'
      ? { ...property, value: objectIds.get(property.value) ?? property.value }
      : property.type === 'class' || property.type === 'list'
        ? { ...property, value: (property.value as PropertyValue[]).map(relink) }
        : property
  const relinked = <Part extends { properties: Property[] }>(part: Part): Part => ({
    ...part,
    properties: part.properties.map(relink),
  })

  const renumbered = level.tilesets.some(({ slot, sheet }) => {
    const { aligned } = slots.get(slot)!
    return aligned.slot !== slot || !equalityDeep(aligned.sheet?.grids, sheet?.grids)
  })
  const cells = new CellGrid()
  for (const { id, type } of cellLayers(level)) {
    const chunks = [...level.cells.keys(id)].map((key) => {
      const chunk = level.cells.chunk(id, key)!
      return [key, type === 'tile' && renumbered ? chunk.map(cellOf) : chunk] as const
    })
    cells.chunks.set(layerIds.get(id)!, new Map(chunks))
  }
  return {
    ...relinked(level),
    tilesets: [...slots.values()].map(({ aligned }) => aligned).sort((a, b) => a.slot - b.slot),
    cells,
    layers: mapLayers(level.layers, (layer) => ({
      ...relinked(layer),
      id: layerIds.get(layer.id)!,
      ...(layer.type === 'object' && {
        objects: layer.objects.map((object) => ({
          ...relinked(object),
          id: objectIds.get(object.id)!,
          tile: object.tile && cellOf(object.tile),
        })),
      }),
    })),
  }
}
