import { equalityDeep } from 'lib0/function'
import { CellGrid } from '../level/cells.ts'
import { cellLayers } from '../level/layer.ts'
import { tilesetAt, type Level } from '../level/level.ts'
import { afterMoves } from '../level/tile-cell.ts'
import { tileIdAt, tileOf, tilePosition, type Sheet, type Tile, type Tileset } from '../level/tileset.ts'
import { mapItems } from '../records/level-records.ts'
import { redirected } from '../records/references.ts'
import { pair } from './pair.ts'
import { chunksOf, type Sides } from './state.ts'

type Grids = Sheet['grids']

/** A tileset under another slot or other tile ids. Without `idOf`, the ids are the same. */
export interface Renumbered {
  tileset: Tileset
  idOf?: (id: number) => number
}

/** It stands in for a tileset whose file was not found. Its ids are the file's, and its grid means nothing. */
export const isPlaceholder = ({ sheet }: Tileset): boolean =>
  sheet?.picture.path === '' && !sheet.picture.hash

const withIds = (tileset: Tileset, idOf: (id: number) => number): Renumbered => ({
  tileset: redirected('tileset', tileset, { tileId: idOf }),
  idOf,
})

const startsWith = (grids: Grids, first: Grids) => equalityDeep(grids.slice(0, first.length), first)

/** Grids that start with the first ones, and hold every place of the others. */
export function grownBy(grids: Grids, others: Grids): Grids {
  if (startsWith(others, grids)) return others
  const [last, other] = [grids.at(-1)!, others.at(-1)!]
  const grown = { columns: Math.max(last.columns, other.columns), rows: Math.max(last.rows, other.rows) }
  return equalityDeep(grown, last) ? grids : [...grids, grown]
}

/** A sheet's tiles keep their places, under the ids that other grids give those places. */
export function onGrids(tileset: Tileset, from: Sheet, grids: Grids): Renumbered {
  const sheet = { ...from, grids }
  if (startsWith(grids, from.grids)) return { tileset: { ...tileset, sheet } }
  return withIds({ ...tileset, sheet }, (id) => {
    const at = tilePosition(from, id)
    return (at && tileIdAt(sheet, at.x, at.y)) ?? id
  })
}

const artOf = ({ picture, crop }: Tile) => picture && JSON.stringify([picture.hash ?? picture.path, crop])

/**
 * For each tile of a collection, its id in another: that of the tile with its picture, or else its own. Where the
 * other has another picture under that id, that is the same tile only if the picture may have been `replaced`.
 */
function matchTiles(tiles: readonly Tile[], known: readonly Tile[], replaced: boolean, taken: number[] = []) {
  const keys = [
    (tile: Tile) => `${tile.id} ${artOf(tile)}`,
    artOf,
    ({ id }: Tile) => (replaced ? id : undefined),
  ]
  const pairs = pair(tiles, known, ...keys)
  const used = new Set([...taken, ...known.map(({ id }) => id)])
  let next = [...used, ...tiles.map(({ id }) => id)].reduce((most, id) => Math.max(most, id + 1), 0)
  return new Map(
    tiles.map((tile) => [tile.id, pairs.get(tile)?.id ?? (used.has(tile.id) ? next++ : tile.id)]),
  )
}

const withMatches = (tileset: Tileset, ids: Map<number, number>): Renumbered =>
  [...ids].every(([from, to]) => from === to) ? { tileset } : withIds(tileset, (id) => ids.get(id) ?? id)

/** A tileset that was read from a file, with the tile ids of the one that it was written from. */
export function withIdsOf(tileset: Tileset, known: Tileset): Renumbered {
  if (isPlaceholder(tileset) && isPlaceholder(known)) return { tileset: known }
  if (isPlaceholder(tileset) || isPlaceholder(known)) return { tileset }
  if (tileset.sheet && known.sheet)
    return onGrids(tileset, tileset.sheet, grownBy(known.sheet.grids, tileset.sheet.grids))
  return tileset.sheet || known.sheet
    ? { tileset }
    : withMatches(tileset, matchTiles(tileset.tiles, known.tiles, true))
}

/** A level with some of its tilesets renumbered, by their present slots, and every cell and object following. */
export function renumbered(level: Level, slots: ReadonlyMap<number, Renumbered>): Level {
  const tilesets = level.tilesets
    .map((one) => slots.get(one.slot)?.tileset ?? one)
    .sort((a, b) => a.slot - b.slot)
  if ([...slots].every(([slot, to]) => !to.idOf && to.tileset.slot === slot)) return { ...level, tilesets }
  const cellOf = afterMoves(
    new Map(Array.from(slots, ([from, { tileset, idOf }]) => [from, { slot: tileset.slot, idOf }])),
  )
  const cells = new CellGrid()
  for (const { id, type } of cellLayers(level)) {
    const chunks = chunksOf(level.cells, id)
    if (type === 'tile') for (const [key, chunk] of chunks) chunks.set(key, chunk.map(cellOf))
    cells.chunks.set(id, chunks)
  }
  return {
    ...mapItems('map', level, (kind, item) => redirected(kind, item, { tile: cellOf })),
    tilesets,
    cells,
  }
}

/** How each side's state of one tileset comes to have ids that mean the same on all sides, and ours unchanged. */
function sharedIds(sides: Sides<Tileset>): (tileset: Tileset, isOurs: boolean) => Renumbered {
  const { ours, base, theirs } = sides
  const all = Object.values(sides)
  if (all.every(({ sheet }) => !sheet)) {
    const old = matchTiles(base.tiles, ours.tiles, true)
    const taken = new Set(old.values())
    const [theyAdded, weAdded] = [
      theirs.tiles.filter(({ id }) => !tileOf(base, id)),
      ours.tiles.filter(({ id }) => !taken.has(id)),
    ]
    const ids = new Map([...old, ...matchTiles(theyAdded, weAdded, false, [...taken])])
    return (tileset, isOurs) => (isOurs ? { tileset } : withMatches(tileset, ids))
  }
  if (all.some((tileset) => !tileset.sheet || isPlaceholder(tileset))) return (tileset) => ({ tileset })
  const grids = grownBy(ours.sheet!.grids, theirs.sheet!.grids)
  return (tileset) => onGrids(tileset, tileset.sheet!, grids)
}

/** Where both sides grew a sheet or added to a collection, one id means two tiles. The other side's get new ones. */
export function withOurTileIds(sides: Sides<Level>): Sides<Level> {
  const bySlot = sides.ours.tilesets.flatMap((ours) => {
    const [base, theirBase, theirs] = [sides.base, sides.theirBase, sides.theirs].map((level) =>
      tilesetAt(level, ours.slot),
    )
    return base && theirBase && theirs
      ? { slot: ours.slot, renumber: sharedIds({ ours, base, theirBase, theirs }) }
      : []
  })
  const side = (level: Level, isOurs = false) =>
    renumbered(
      level,
      new Map(bySlot.map(({ slot, renumber }) => [slot, renumber(tilesetAt(level, slot)!, isOurs)])),
    )
  return {
    ours: side(sides.ours, true),
    base: side(sides.base),
    theirBase: side(sides.theirBase),
    theirs: side(sides.theirs),
  }
}
