import { setIfUndefined } from 'lib0/map'
import { type Geometry, bordersOf } from '../geometry/geometry.ts'
import { geometryOf } from '../geometry/orientations.ts'
import { cellReader } from '../level/cells.ts'
import type { CellLayer, ValueLayer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { propertyValue } from '../level/properties.ts'
import { contains, grow, intersect, type Rect, overlaps } from '../level/rect.ts'
import { withoutFlags } from '../level/tile-cell.ts'
import { type Art, type Context } from './art.ts'
import { valueColours, multiply, channels } from './colours.ts'
import { TileRuns } from './tile-runs.ts'
import { overhangOf, tileBox, type TilePainter } from './tiles.ts'

/** A part of a canvas, and where it looks: canvas pixel = map pixel × scale − (left, top). */
export interface Window {
  scale: number
  left: number
  top: number
  part: Rect
}

export const seenBy = ({ scale, left, top, part }: Window): Rect => ({
  x: (part.x + left) / scale,
  y: (part.y + top) / scale,
  width: part.width / scale,
  height: part.height / scale,
})

/** Below this many pixels a cell, a cell is one flat colour. */
const SMALLEST_DRAWN = 5
const CELLS_A_STEP = 400

/** 0 is see-through, unless a bounded map's legend gives it a colour. */
const showsZero = (level: Level, layer: CellLayer): boolean =>
  level.bounds !== null && layer.type === 'value' && layer.legend.some(({ value }) => value === 0)

/** Draws in small steps, so that a caller with a frame to keep can pause between them. */
export function* drawCells(
  context: Context,
  level: Level,
  layer: CellLayer,
  window: Window,
  tiles: TilePainter,
  art: Art,
): Generator<void> {
  const geometry = geometryOf(level)
  const { scale, left, top } = window
  if (scale < 1 && Math.sqrt(geometry.width * geometry.height) * scale < SMALLEST_DRAWN) {
    return yield* drawFlat(context, level, layer, window, flatColours(layer, tiles, art))
  }
  const seen = grow(seenBy(window), layer.type === 'tile' ? overhangOf(level) + 1 : 1)
  const near = geometry.cellRect(seen)
  const cells = level.bounds ? intersect(near, level.bounds) : near
  if (!cells) return
  const read = cellReader(level.cells, layer.id)
  const found: number[] = []
  const zero = showsZero(level, layer)
  geometry.inDrawOrder(cells, (x, y) => {
    if (zero || read(x, y)) found.push(x, y)
  })
  const drawValue = layer.type === 'value' && valuePainter(context, geometry, layer, window, read)
  const runs = new TileRuns(context, tiles, art.graphics)
  const drawCell = (x: number, y: number) => {
    const origin = geometry.origin(x, y)
    if (!overlaps(seen, { x: origin.x, y: origin.y, width: geometry.width, height: geometry.height })) return
    if (drawValue) return drawValue(x, y)
    const cell = read(x, y)
    const sprite = tiles.sprite(cell)
    if (!sprite) return
    // Both edges are rounded, so that neighbours meet exactly at any scale.
    const box = tileBox(level, cell, sprite, origin.x, origin.y + geometry.height)
    const x0 = Math.round(box.x * scale)
    const y0 = Math.round(box.y * scale)
    const width = Math.round((box.x + box.width) * scale) - x0
    runs.add(cell, {
      x: x0 - left,
      y: y0 - top,
      width,
      height: Math.round((box.y + box.height) * scale) - y0,
    })
  }
  for (let i = 0; i < found.length; i += 2) {
    if (i % (2 * CELLS_A_STEP) === 0) yield
    drawCell(found[i]!, found[i + 1]!)
  }
  runs.finish()
}

/** A value layer with this property shows where its values change, and does not cover what is below. */
export const BORDERS = 'borders'
const BORDER_COLOUR = '#3a1f2bcc'
const hasBorders = (layer: CellLayer) => layer.type === 'value' && propertyValue(layer, BORDERS) === true

/** Between borders a value is only a faint wash, and one that is see-through stays so. */
function fillColours(layer: ValueLayer): (value: number) => string {
  const colourOf = valueColours(layer)
  if (!hasBorders(layer)) return colourOf
  const faint = new Map<number, string>()
  return (value) => setIfUndefined(faint, value, () => multiply(colourOf(value), '#ffffff2a')!)
}

function valuePainter(
  context: Context,
  geometry: Geometry,
  layer: ValueLayer,
  { scale, left, top }: Window,
  read: (x: number, y: number) => number,
) {
  const colourOf = fillColours(layer)
  const borders = hasBorders(layer)
  const { outline, width } = geometry
  const lineTo = (x: number, y: number) =>
    context.lineTo(Math.round(x * scale) - left, Math.round(y * scale) - top)
  return (x: number, y: number) => {
    const origin = geometry.origin(x, y)
    const value = read(x, y)
    context.beginPath()
    for (const corner of outline) lineTo(origin.x + corner.x, origin.y + corner.y)
    context.fillStyle = colourOf(value | 0)
    context.fill()
    if (!borders) return
    context.beginPath()
    for (const [a, b] of bordersOf(geometry, { x, y }, (beyond) => read(beyond.x, beyond.y) !== value)) {
      context.moveTo(Math.round(a.x * scale) - left, Math.round(a.y * scale) - top)
      lineTo(b.x, b.y)
    }
    context.strokeStyle = BORDER_COLOUR
    context.lineWidth = Math.max(1, (width * scale) / 14)
    context.stroke()
  }
}

const packed = (rgba: ArrayLike<number>) => new Uint32Array(Uint8Array.from(rgba).buffer)[0]!
const averages = new WeakMap<object, Map<string, number>>()

/** Each cell's one colour, as the four bytes of a pixel. */
function flatColours(layer: CellLayer, tiles: TilePainter, art: Art): (cell: number) => number {
  const known = new Map<number, number>()
  const colourOf = layer.type === 'value' && fillColours(layer)
  const average = (cell: number) => {
    const { image, rect } = tiles.sprite(cell) ?? {}
    if (!rect) return 0
    if (!image) return packed([150, 150, 150, 255])
    if (!averages.has(image)) averages.set(image, new Map())
    const name = `${rect.x} ${rect.y} ${rect.width} ${rect.height}`
    let colour = averages.get(image)!.get(name)
    if (colour !== undefined) return colour
    const context = art.graphics.context(8, 8)
    tiles.draw(context, cell, 0, 0, 8, 8)
    const { data } = context.getImageData(0, 0, 8, 8)
    const total = (channel: number) =>
      data.reduce(
        (sum, byte, i) => (i % 4 === channel ? sum + byte * (channel < 3 ? data[i | 3]! : 1) : sum),
        0,
      )
    const alpha = total(3)
    // A diamond fills as little as a quarter of its tile, and yet all of its cell.
    colour = packed([total(0) / alpha, total(1) / alpha, total(2) / alpha, Math.min(255, alpha / 14)])
    averages.get(image)!.set(name, colour)
    return colour
  }
  return (cell) => {
    let colour = known.get(cell)
    if (colour === undefined) {
      colour = colourOf ? packed(channels(colourOf(cell | 0))) : average(withoutFlags(cell))
      known.set(cell, colour)
    }
    return colour
  }
}

/** Its cost follows the pixels, however many cells they cover. */
function* drawFlat(
  context: Context,
  level: Level,
  layer: CellLayer,
  { scale, left, top, part }: Window,
  colourOf: (cell: number) => number,
): Generator<void> {
  const geometry = geometryOf(level)
  const image = context.createImageData(part.width, part.height)
  const pixels = new Uint32Array(image.data.buffer)
  const zero = showsZero(level, layer)
  const above = hasBorders(layer) ? new Uint32Array(part.width) : undefined
  const border = packed(channels(BORDER_COLOUR))
  let painted = false
  for (let row = 0; row < part.height; row++) {
    const read = cellReader(level.cells, layer.id)
    const y = (top + part.y + row + 0.5) / scale
    for (let column = 0; column < part.width; column++) {
      const at = geometry.cellAt((left + part.x + column + 0.5) / scale, y)
      if (level.bounds && !contains(level.bounds, at.x, at.y)) continue
      const cell = read(at.x, at.y)
      const edge =
        above && ((row > 0 && above[column] !== cell) || (column > 0 && above[column - 1] !== cell))
      if (above) above[column] = cell
      if (!cell && !zero && !edge) continue
      pixels[row * part.width + column] = edge ? border : colourOf(cell)
      painted = true
    }
    yield
  }
  if (painted) context.putImageData(image, part.x, part.y)
}
