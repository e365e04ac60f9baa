import { compareNames, keyedList } from '../shapes/keyed-list.ts'
import { properties } from './property-shapes.ts'
import { firstKeys, presentKeys, sequence } from '../shapes/sequence.ts'
import { fields, rearranged, whole, within, type Shape } from '../shapes/shape.ts'
import { branch, isFields, keysOf, leafOf, treeOf, type Fields, type Key, type Tree } from '../shapes/tree.ts'

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** The list is stored under its length, and the longest counts. So undoing one growth never takes back a later one. */
const grids: Shape = {
  split: (value) => treeOf([[listOf(value).length, leafOf(value)]]),
  join: (tree) =>
    Array.from(tree?.branches?.values() ?? [], (inner) => listOf(whole.join(inner))).sort(
      (a, b) => b.length - a.length || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1),
    )[0],
  branch: () => whole,
}

/** The file, with its size, is one piece, and the colour key another. */
const picture = rearranged(
  fields(),
  ({ colourKey, ...file }) => ({ colourKey, file }),
  ({ colourKey, file }) => ({ ...(file as Fields), colourKey }),
)

export const sheet = fields({ picture, grids })

/** What a tile's key starts with. */
const wantedId = (key: Key) => Number.parseInt(String(key))

const compareKeys = (a: Key, b: Key) => wantedId(a) - wantedId(b) || compareNames(String(a), String(b))

const tilesByKey = keyedList({
  by: 'id',
  entry: fields(
    { properties, animation: sequence(fields()), collision: sequence(fields({ properties })) },
    { class: '', probability: 1 },
  ),
  describes: (tree) => !branch(tree, 'picture')?.leaf,
  compare: compareKeys,
  holdsOrder: true,
})

/** Where several tiles want one id, the first has it and each other takes the next that nobody wants. */
function tileIds(tree: Tree | undefined): Map<Key, number> {
  const keys = [...keysOf(tree)].filter((key) => wantedId(key) >= 0)
  const taken = new Set(keys.map(wantedId))
  const ids = new Map<Key, number>()
  const given = new Set(keys.filter((key) => typeof key === 'number'))
  let free = 0
  for (const key of keys.filter((one) => typeof one === 'string').sort(compareKeys)) {
    const wanted = wantedId(key)
    for (free = Math.max(free, wanted); given.has(wanted) && taken.has(free);) free++
    const id = given.has(wanted) ? free : wanted
    for (const set of [given, taken]) set.add(id)
    ids.set(key, id)
  }
  return ids
}

/**
 * A tile's key is its id. A picture that is added to a collection has its file in its key as well, so that both
 * stay if two people add pictures under one id.
 */
export const tiles: Shape = {
  ...tilesByKey,
  split(value, editing) {
    if (!editing) return tilesByKey.split(value)
    const keys = new Map<unknown, Key>(Array.from(tileIds(editing.before), ([key, id]) => [id, key]))
    const keyOf = ({ id, picture: own }: Fields) => {
      const isNew = isFields(own) && !branch(editing.before, id as number)
      return keys.get(id) ?? (isNew ? `${String(id)} ${String(own.hash ?? own.path).slice(-12)}` : id)
    }
    const keyed = listOf(value).map((tile) => (isFields(tile) ? { ...tile, id: keyOf(tile) } : tile))
    return tilesByKey.split(keyed, editing)
  },
  join(tree) {
    const ids = tileIds(tree)
    const joined = tilesByKey.join(tree) as { id: Key }[] | undefined
    return joined?.map((tile) => ({ ...tile, id: ids.get(tile.id) ?? tile.id }))
  },
}

const WANG_POINTS = [0, 1, 2, 3, 4, 5, 6, 7]

/** Each corner and edge of a tile is a leaf. One that has no terrain is left out. */
const wang: Shape = {
  split: (value) => treeOf(listOf(value).map((terrain, point) => [point, leafOf(terrain || undefined)])),
  join: (tree) =>
    tree?.branches?.size ? WANG_POINTS.map((point) => whole.join(branch(tree, point)) ?? 0) : undefined,
  branch: () => whole,
}

const wangTiles = keyedList({ by: 'id', entry: fields({ wang }), describes: () => true, holdsOrder: true })

const FIRST_TERRAINS = firstKeys(255)

const terrains = sequence(fields({ properties }))
const wangSetFields = fields({ properties, terrains, tiles: wangTiles })

/** A tile names its terrains by their keys, since their numbers change when someone else adds one. */
const wangSet: Shape = {
  ...wangSetFields,
  split(value, editing) {
    if (!isFields(value)) return undefined
    const tree = wangSetFields.split({ ...value, tiles: undefined }, editing)
    const keys = presentKeys(branch(tree, 'terrains'))
    const keyed = listOf(value.tiles)
      .filter(isFields)
      .map((tile) => ({ id: tile.id, wang: listOf(tile.wang).map((terrain) => keys[Number(terrain) - 1]) }))
    return treeOf([...(tree?.branches ?? []), ['tiles', wangTiles.split(keyed, within(editing, 'tiles'))]])
  },
  join(tree) {
    const set = wangSetFields.join(tree) as { tiles?: { wang?: unknown[] }[] } | undefined
    if (!set?.tiles) return set
    const numbers = new Map<unknown, number>(
      presentKeys(branch(tree, 'terrains')).map((key, i) => [key, i + 1]),
    )
    // Document format 1 stored numbers, which count through the list of terrains that it stored whole.
    FIRST_TERRAINS.forEach((key, i) => numbers.set(i + 1, numbers.get(key) ?? 0))
    const numbered = set.tiles.flatMap((tile) => {
      const points = WANG_POINTS.map((point) => numbers.get(tile.wang?.[point]) ?? 0)
      const lostItsTerrains = tile.wang && !points.some(Boolean)
      return lostItsTerrains ? [] : [{ ...tile, wang: points }]
    })
    return { ...set, tiles: numbered }
  },
}

export const wangSets = keyedList({ by: 'id', entry: wangSet, holdsOrder: true })
