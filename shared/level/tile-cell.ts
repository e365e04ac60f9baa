/**
 * A tile cell is a u32: four flip flags, a 10-bit tileset slot and an 18-bit tile number. The number is the
 * tile's id plus one, so 0 is empty, and in slot 0 an unflipped cell's value is its number.
 * The flags sit where Tiled puts them; the diagonal flip is applied first.
 */
export const FLIP_X = 0x8000_0000
export const FLIP_Y = 0x4000_0000
export const FLIP_DIAGONAL = 0x2000_0000
/** On hexagonal maps this turns a tile by 120°, and the diagonal flag by 60°. */
export const TURN_HEX = 0x1000_0000

export const tileCell = (slot: number, id: number, flags = 0): number =>
  (flags | (slot << 18) | (id + 1)) >>> 0
export const slotOf = (cell: number): number => (cell >>> 18) & 0x3ff
export const tileIdOf = (cell: number): number => (cell & 0x3ffff) - 1
export const flagsOf = (cell: number): number => (cell & 0xf000_0000) >>> 0
export const withoutFlags = (cell: number): number => cell & 0x0fff_ffff

/** Where a tileset's tiles go: to another slot and, with `idOf`, to other ids. */
export interface TileMove {
  slot: number
  idOf?: (id: number) => number
}

/** A function from a cell to the same tile after some tilesets' moves, which are given by their present slots. */
export const afterMoves =
  (moves: ReadonlyMap<number, TileMove>) =>
  (cell: number): number => {
    const to = cell ? moves.get(slotOf(cell)) : undefined
    return to ? tileCell(to.slot, to.idOf?.(tileIdOf(cell)) ?? tileIdOf(cell), flagsOf(cell)) : cell
  }
