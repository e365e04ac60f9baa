import { setIfUndefined } from 'lib0/map'
import { tiledSourceOf } from '../formats/tiled/tiled-source.ts'
import { CellGrid } from '../level/cells.ts'
import { allObjects, mapLayers } from '../level/extent.ts'
import { randomId } from '../level/id.ts'
import { allLayers, cellLayers, type Layer } from '../level/layer.ts'
import { picturesOf, type Level } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import type { Picture } from '../level/picture.ts'
import type { Tileset } from '../level/tileset.ts'
import { idOf, type Kind } from '../records/kinds/kinds.ts'
import { mapItems } from '../records/level-records.ts'
import { redirected } from '../records/references.ts'
import { chunksOf } from './state.ts'
import { pair } from './pair.ts'
import { renumbered, withIdsOf, type Renumbered } from './tile-ids.ts'

/** Ids and slots for what a file added. They are the same whichever base the file is compared with. */
export class NewNames {
  private readonly ids = new Map<string, string>()
  private readonly slots = new Map<number, number>()

  constructor(private readonly newSlot: () => number) {}

  id(inFile: string): string {
    return setIfUndefined(this.ids, inFile, randomId)
  }

  slot(inFile: number): number {
    return setIfUndefined(this.slots, inFile, this.newSlot)
  }
}

/** An id that an importer made up from a number says no more than the number does. */
export const lastingId = ({ id }: { id: string }): string | undefined =>
  /^[lo]\d+(-\d+)?$/.test(id) ? undefined : id

/** A file's parts, those of its base, and those of the room that the file may have been given since. */
interface Lists<Part> {
  file: readonly Part[]
  base: readonly Part[]
  room: readonly Part[]
}

interface Keys<Part> {
  nameOf: (part: Part) => string | number
  /** What makes a part of the file stand for one of the base, surest first. */
  inBase: ((part: Part) => unknown)[]
  /** What a part that the base lacks must share with one that the room has gained. */
  inRoom: (part: Part) => unknown[]
}

function counterparts<Part>(
  { file, base, room }: Lists<Part>,
  { nameOf, inBase, inRoom }: Keys<Part>,
): Map<Part, Part> {
  const pairs = pair(file, base, ...inBase)
  const old = new Set(base.map(nameOf))
  const [unpaired, gained] = [
    file.filter((part) => !pairs.has(part)),
    room.filter((part) => !old.has(nameOf(part))),
  ]
  return new Map([...pairs, ...pair(unpaired, gained, (part) => JSON.stringify(inRoom(part)))])
}

const typed = (key: (layer: Layer) => unknown) => (layer: Layer) =>
  key(layer) === undefined ? undefined : JSON.stringify([layer.type, key(layer)])

const LAYERS: Keys<Layer> = {
  nameOf: ({ id }) => id,
  inBase: [typed(lastingId), typed(({ number }) => number), typed(({ name }) => name)],
  inRoom: ({ type, number, name }) => [type, number, name],
}

const OBJECTS: Keys<LevelObject> = {
  nameOf: ({ id }) => id,
  inBase: [lastingId, ({ number }) => number, ({ id }) => id],
  inRoom: ({ number, name, shape, x, y, width, height }) => [number, name, shape, x, y, width, height],
}

const artOf = (tileset: Tileset) => (tileset.sheet ?? tileset.tiles[0])?.picture?.hash

const TILESETS: Keys<Tileset> = {
  nameOf: ({ slot }) => slot,
  inBase: [
    (tileset) => `${artOf(tileset)} ${tileset.name}`,
    ({ name }) => name,
    artOf,
    (tileset) => tiledSourceOf(tileset).path,
  ],
  inRoom: (tileset) => [tileset.name, artOf(tileset)],
}

function idsFor<Part extends { id: string }>(lists: Lists<Part>, keys: Keys<Part>, names: NewNames) {
  const pairs = counterparts(lists, keys)
  const taken = new Set([...lists.base, ...pairs.values()].map(({ id }) => id))
  const newId = (part: Part) => (taken.has(part.id) ? undefined : lastingId(part)) ?? names.id(part.id)
  return new Map(lists.file.map((part) => [part.id, pairs.get(part)?.id ?? newId(part)]))
}

function alignTileset(tileset: Tileset, known: Tileset | undefined, names: NewNames): Renumbered {
  const sets = pair(tileset.wangSets, known?.wangSets ?? [], (set) => set.name)
  const wangSets = tileset.wangSets.map((set) => ({
    ...set,
    id: sets.get(set)?.id ?? names.id(`${tileset.slot} ${set.id}`),
  }))
  const renamed = { ...tileset, wangSets, slot: known?.slot ?? names.slot(tileset.slot) }
  return known ? withIdsOf(renamed, known) : { tileset: renamed }
}

/** A picture that was only copied beside the file has not moved. */
function withKnownPaths(level: Level, base: Level): Level {
  const paths = new Map(picturesOf(base).map(({ hash, path }) => [hash, path]))
  const mended = <Owner extends { picture?: Picture }>(owner: Owner): Owner => {
    const { picture } = owner
    const path = picture?.hash && !picture.path.includes('/') && paths.get(picture.hash)
    return path ? { ...owner, picture: { ...picture, path } } : owner
  }
  return {
    ...level,
    tilesets: level.tilesets.map((one) => ({
      ...one,
      sheet: one.sheet && mended(one.sheet),
      tiles: one.tiles.map(mended),
    })),
    layers: mapLayers(level.layers, (layer) => (layer.type === 'image' ? mended(layer) : layer)),
  }
}

/**
 * Renames the parts of a level that was read from a file after those of the level that it came from. Where that
 * is only one of several possible bases, give the `room` too: the file may have parts that the room gained later.
 */
export function align(file: Level, base: Level, names: NewNames, room = base): Level {
  const lists = <Part>(partsOf: (level: Level) => readonly Part[]): Lists<Part> => ({
    file: partsOf(file),
    base: partsOf(base),
    room: partsOf(room),
  })
  const sameTilesets = counterparts(
    lists(({ tilesets }) => tilesets),
    TILESETS,
  )
  const slots = new Map(
    file.tilesets.map((one) => [one.slot, alignTileset(one, sameTilesets.get(one), names)]),
  )
  const level = withKnownPaths(renumbered(file, slots), base)
  const [layerIds, objectIds] = [
    idsFor(lists(allLayers), LAYERS, names),
    idsFor(lists(allObjects), OBJECTS, names),
  ]
  const ids: Partial<Record<Kind, Map<string, string>>> = { layer: layerIds, object: objectIds }
  const renamed = mapItems('map', level, (kind, item) => {
    const id = ids[kind]?.get(idOf(kind, item))
    return { ...redirected(kind, item, { object: (one) => objectIds.get(one) ?? one }), ...(id && { id }) }
  })
  const chunks = cellLayers(level).map(({ id }) => [layerIds.get(id)!, chunksOf(level.cells, id)] as const)
  return { ...renamed, cells: new CellGrid(new Map(chunks)) }
}
