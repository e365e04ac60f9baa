import type { Rect } from '../level/rect.ts'
import { flagsOf } from '../level/tile-cell.ts'
import type { Context, Graphics } from './art.ts'
import type { TilePainter } from './tiles.ts'

/** Making a strip costs about as much as drawing this many tiles. */
const WORTH_A_STRIP = 48
const STRIP_PIXELS = 256

/** One tile at one size, repeated side by side. */
interface Strip {
  width: number
  height: number
  /** How many tiles it would have saved drawing so far. */
  wanted: number
  image?: CanvasImageSource
}

/** Draws tiles in the order given. A call to the canvas costs more than its pixels, so repeats share one. */
export class TileRuns {
  private readonly strips = new Map<number, Strip>()
  private cell = 0
  private first: Rect = { x: 0, y: 0, width: 0, height: 0 }
  private count = 0

  constructor(
    private readonly context: Context,
    private readonly tiles: TilePainter,
    private readonly graphics: Graphics,
  ) {}

  /** The box is in whole pixels. */
  add(cell: number, box: Rect): void {
    const { x, y, width, height } = this.first
    const follows =
      box.x === x + this.count * width && box.y === y && box.width === width && box.height === height
    if (cell !== this.cell || !follows || (this.count + 1) * width > STRIP_PIXELS) {
      this.finish()
      this.cell = cell
      this.first = box
    }
    this.count++
  }

  /** Draws what is still held. */
  finish(): void {
    const { context, cell, count } = this
    const { x, y, width, height } = this.first
    // A turned hexagon reaches out of its box.
    const image = count > 1 && width * height > 0 && !flagsOf(cell) && this.strip()
    if (image) context.drawImage(image, 0, 0, count * width, height, x, y, count * width, height)
    else for (let i = 0; i < count; i++) this.tiles.draw(context, cell, x + i * width, y, width, height)
    this.count = 0
  }

  private strip(): CanvasImageSource | undefined {
    const { cell, strips } = this
    const { width, height } = this.first
    let strip = strips.get(cell)
    if (!strip) strips.set(cell, (strip = { width, height, wanted: 0 }))
    if (strip.width !== width || strip.height !== height) return undefined
    if (strip.image || (strip.wanted += this.count - 1) < WORTH_A_STRIP) return strip.image
    const context = this.graphics.context(STRIP_PIXELS, height)
    context.imageSmoothingEnabled = this.context.imageSmoothingEnabled
    for (let x = 0; x + width <= STRIP_PIXELS; x += width) this.tiles.draw(context, cell, x, 0, width, height)
    return (strip.image = context.canvas)
  }
}
