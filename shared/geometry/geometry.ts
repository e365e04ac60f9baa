import type { Point, Rect } from '../level/rect.ts'

/** How one orientation lays out its cells. Pixels are absolute: they do not depend on the map's bounds. */
export interface Geometry {
  /** A cell's corners, relative to its `origin`. */
  readonly outline: readonly Point[]
  /** The size of a cell's box. */
  readonly width: number
  readonly height: number
  /** The cells left, right, above and below a cell all share an edge with it. */
  readonly compact: boolean
  /** Cells have four sides and form a square lattice, as terrains need. */
  readonly square: boolean
  /** The flip flags turn tiles by sixths. */
  readonly sixfold: boolean
  /** Where a tile object's position is on its picture, unless its tileset says. */
  readonly objectAnchor: 'bottomleft' | 'bottom'
  /** The top left of a cell's box. */
  origin(x: number, y: number): Point
  cellAt(x: number, y: number): Point
  /** The box round some cells. */
  pixelRect(cells: Rect): Rect
  /** Cells that cover a box, and perhaps a few more. */
  cellRect(pixels: Rect): Rect
  /** The cells that share an edge with one. */
  neighbours(x: number, y: number): Point[]
  /** Where a cell goes when the shape that it is part of moves from one cell to another. */
  shift(cell: Point, from: Point, to: Point): Point
  /** Visits cells back to front. */
  inDrawOrder(cells: Rect, visit: (x: number, y: number) => void): void
  /** From the space that objects are placed in, and back. */
  objectToPixel(point: Point): Point
  pixelToObject(point: Point): Point
}

export function centreOf(geometry: Geometry, { x, y }: Point): Point {
  const origin = geometry.origin(x, y)
  return { x: origin.x + geometry.width / 2, y: origin.y + geometry.height / 2 }
}

export const point = (x: number, y: number): Point => ({ x, y })

/** The edges of a cell that part it from a cell of another kind, each as its two ends in pixels. */
export function bordersOf(
  geometry: Geometry,
  { x, y }: Point,
  differs: (beyond: Point) => boolean,
): [Point, Point][] {
  const { outline, width, height } = geometry
  const origin = geometry.origin(x, y)
  const placed = (corner: Point) => point(origin.x + corner.x, origin.y + corner.y)
  return outline.flatMap((a, i): [Point, Point][] => {
    const b = outline.at(i - 1)!
    const beyond = geometry.cellAt(origin.x + a.x + b.x - width / 2, origin.y + a.y + b.y - height / 2)
    return differs(beyond) ? [[placed(a), placed(b)]] : []
  })
}
