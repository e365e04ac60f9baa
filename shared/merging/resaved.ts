import { tilesetAt, type Level } from '../level/level.ts'
import type { Tileset } from '../level/tileset.ts'
import { idOf } from '../records/kinds/kinds.ts'
import { eachItem, mapItems, ownFields } from '../records/level-records.ts'
import { isFields } from '../records/shapes/tree.ts'

/* Tiled loses some things whenever it saves a map. They are nobody's edit, so the room keeps them. */

/** Tiled writes six significant digits in XML, and more in JSON. */
const DIGITS = Array.from({ length: 11 }, (_, i) => 6 + i)

const isRounded = (exact: number, saved: number) =>
  !Number.isInteger(exact) &&
  [exact, Math.fround(exact)].some((one) =>
    DIGITS.some((digits) => Number(one.toPrecision(digits)) === saved),
  )

const nameOf = (entry: unknown, index: number) => (isFields(entry) && (entry.id ?? entry.name)) || index

/** A value with each of its numbers as `saved` has it, where that is only a rounding. */
function withRoundings(value: unknown, saved: unknown): unknown {
  if (value === saved) return value
  if (typeof value === 'number' && typeof saved === 'number') return isRounded(value, saved) ? saved : value
  if (Array.isArray(value) && Array.isArray(saved)) {
    const entries = new Map(saved.map((entry: unknown, i) => [nameOf(entry, i), entry]))
    return value.map((entry, i) => withRoundings(entry, entries.get(nameOf(entry, i))))
  }
  if (!isFields(value) || !isFields(saved)) return value
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, withRoundings(one, saved[key])]))
}

/** Tiled leaves out a terrain set's tile that touches no terrain, such as a fence's lone post. */
function withoutLoneTiles(tileset: Tileset, saved: Tileset | undefined): Tileset {
  const wangSets = tileset.wangSets.map((set) => {
    const kept = new Set(saved?.wangSets.find(({ id }) => id === set.id)?.tiles.map(({ id }) => id))
    return { ...set, tiles: set.tiles.filter(({ id, wang }) => wang.some(Boolean) || kept.has(id)) }
  })
  return { ...tileset, wangSets }
}

/** A file's base without what the file has lost only by being saved. Their parts must have the same ids. */
export function asResaved(base: Level, file: Level): Level {
  const saved = new Map<string, unknown>()
  eachItem('map', file, (kind, item) => saved.set(`${kind} ${idOf(kind, item)}`, item))
  const tilesets = base.tilesets.map((one) => withoutLoneTiles(one, tilesetAt(file, one.slot)))
  return mapItems('map', { ...base, tilesets }, (kind, item) => ({
    ...item,
    ...(withRoundings(ownFields(kind, item), saved.get(`${kind} ${idOf(kind, item)}`)) as object),
  }))
}
