import type { Geometry } from '../geometry/geometry.ts'
import { cellReader, type CellEdit, type Cells } from '../level/cells.ts'
import type { Point, Rect } from '../level/rect.ts'
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_HEX } from '../level/tile-cell.ts'
import type { Area } from './area.ts'

/** A block of cells to paint with. Its position is where it came from, which shapes it on staggered grids. */
export interface Stamp extends Rect {
  values: Uint32Array
}

export const stampOf = (value: number): Stamp => ({
  x: 0,
  y: 0,
  width: 1,
  height: 1,
  values: Uint32Array.of(value),
})

export function capture(cells: Cells, layer: string, area: Area): Stamp | undefined {
  const { rect } = area
  if (!rect) return undefined
  const read = cellReader(cells, layer)
  const values = new Uint32Array(rect.width * rect.height)
  for (const { x, y, length } of area.spans()) {
    for (let i = 0; i < length; i++) values[(y - rect.y) * rect.width + x + i - rect.x] = read(x + i, y)
  }
  return { ...rect, values }
}

export const middleOf = ({ x, y, width, height }: Rect): Point => ({
  x: x + (width >> 1),
  y: y + (height >> 1),
})

/** The stamp with its middle on a cell. Its empty cells leave the map as it is, unless it is a single cell. */
export function* place(
  stamp: Stamp,
  geometry: Geometry,
  at: Point,
  from = middleOf(stamp),
): Generator<CellEdit> {
  const { values, width } = stamp
  for (let i = 0; i < values.length; i++) {
    if (!values[i] && values.length > 1) continue
    const { x, y } = geometry.shift(
      { x: stamp.x + (i % width), y: stamp.y + Math.floor(i / width) },
      from,
      at,
    )
    yield { x, y, value: values[i]! }
  }
}

const wrap = (index: number, size: number) => ((index % size) + size) % size

/** The stamp repeated in every direction from a corner. */
export const patternAt = (stamp: Stamp, corner: Point, x: number, y: number): number =>
  stamp.values[wrap(y - corner.y, stamp.height) * stamp.width + wrap(x - corner.x, stamp.width)]!

export type Turn = 'flipX' | 'flipY' | 'rotate'

/** On a hexagonal map the diagonal flag adds 60° and the fourth flag 120°; both flips together make 180°. */
function turnSixfold(cell: number, turn: Turn): number {
  const sixths = (cell & FLIP_DIAGONAL ? 1 : 0) + (cell & TURN_HEX ? 2 : 0)
  const next = turn === 'rotate' ? sixths + 1 : 6 - sixths
  const halfTurn = next % 6 >= 3 ? FLIP_X | FLIP_Y : 0
  const flip = turn === 'rotate' ? 0 : turn === 'flipX' ? FLIP_X : FLIP_Y
  return ((cell & ~(FLIP_DIAGONAL | TURN_HEX)) ^ halfTurn ^ flip) | [0, FLIP_DIAGONAL, TURN_HEX][next % 3]!
}

/** A tile cell mirrored, or turned one step clockwise. */
export function turnTile(cell: number, turn: Turn, geometry: Geometry): number {
  if (cell === 0) return 0
  if (geometry.sixfold) return turnSixfold(cell, turn) >>> 0
  if (turn !== 'rotate') return (cell ^ (turn === 'flipX' ? FLIP_X : FLIP_Y)) >>> 0
  const flips = (cell & FLIP_Y ? 0 : FLIP_X) | (cell & FLIP_X ? FLIP_Y : 0)
  return (((cell & ~(FLIP_X | FLIP_Y)) ^ FLIP_DIAGONAL) | flips) >>> 0
}

/** `turnCell` turns what is in each cell: tiles turn, and plain values stay as they are. */
export function turnStamp(stamp: Stamp, turn: Turn, turnCell: (cell: number) => number): Stamp {
  const [width, height] = turn === 'rotate' ? [stamp.height, stamp.width] : [stamp.width, stamp.height]
  const source = {
    flipX: (x: number, y: number) => y * width + width - 1 - x,
    flipY: (x: number, y: number) => (height - 1 - y) * width + x,
    rotate: (x: number, y: number) => (width - 1 - x) * height + y,
  }[turn]
  const values = stamp.values.map((_, i) => turnCell(stamp.values[source(i % width, Math.floor(i / width))]!))
  return { ...stamp, width, height, values }
}
