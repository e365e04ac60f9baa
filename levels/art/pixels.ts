import { createCanvas, type Canvas } from '@napi-rs/canvas'

/** A colour for each pixel of a tile, or nothing where it is see-through. */
export type Paint = (x: number, y: number) => string | undefined | false

/** From 0 up to 1, and always the same for one place. */
export function noise(x: number, y: number, seed = 0): number {
  let mixed = Math.imul(x + 31 * seed + 7, 374_761_393) ^ Math.imul(y + 17 * seed + 3, 668_265_263)
  mixed = Math.imul(mixed ^ (mixed >>> 13), 1_274_126_177)
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32
}

/** The first paint is on top. */
export const stack =
  (...paints: Paint[]): Paint =>
  (x, y) =>
    paints.map((paint) => paint(x, y)).find(Boolean)

/** Rows of letters, each standing for a colour. */
export function sprite(colours: Record<string, string>, rows: string, left = 0, top = 0): Paint {
  const lines = rows.trim().split(/\s+/)
  return (x, y) => colours[lines[y - top]?.[x - left] ?? '']
}

/** A ball lit from the top left. The shades run from light to dark, and the last is its outline. */
export const ball =
  (shades: string[], cx: number, cy: number, across: number, down = across): Paint =>
  (x, y) => {
    const [dx, dy] = [(x + 0.5 - cx) / across, (y + 0.5 - cy) / down]
    const far = Math.hypot(dx, dy)
    if (far > 1) return undefined
    if (far > 1 - 1 / Math.min(across, down)) return shades.at(-1)
    const dark = Math.hypot(dx + 0.4, dy + 0.5) / 1.45 + (noise(x >> 1, y >> 1) - 0.5) * 0.3
    return shades[Math.max(0, Math.min(shades.length - 2, Math.floor(dark * (shades.length - 1))))]
  }

export const shadow =
  (cx: number, cy: number, across: number, down: number): Paint =>
  (x, y) =>
    Math.hypot((x + 0.5 - cx) / across, (y + 0.5 - cy) / down) < 1 && '#10281c48'

export const box =
  (left: number, top: number, width: number, height: number, paint: Paint): Paint =>
  (x, y) =>
    x >= left && y >= top && x < left + width && y < top + height && paint(x - left, y - top)

export class Sheet {
  readonly canvas: Canvas

  constructor(
    private readonly width: number,
    private readonly height: number,
    columns: number,
    rows: number,
    private readonly zoom = 1,
  ) {
    this.canvas = createCanvas(width * columns * zoom, height * rows * zoom)
  }

  put(column: number, row: number, paint: Paint, columns = 1, rows = 1): void {
    const { width, height, zoom } = this
    const context = this.canvas.getContext('2d')
    for (let y = 0; y < height * rows; y++) {
      for (let x = 0; x < width * columns; x++) {
        context.fillStyle = paint(x, y) || 'transparent'
        context.fillRect((column * width + x) * zoom, (row * height + y) * zoom, zoom, zoom)
      }
    }
  }
}
