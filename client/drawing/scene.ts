import type { Context } from '../../shared/drawing/art.ts'
import { placedLayers, type Placed } from '../../shared/drawing/level.ts'
import { trace } from '../../shared/drawing/object-layer.ts'
import { frameAt, overhangOf } from '../../shared/drawing/tiles.ts'
import type { Geometry } from '../../shared/geometry/geometry.ts'
import { chunkPosition, chunkRect, eachChunkIn } from '../../shared/level/cells.ts'
import { findLayer } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import { cornersOf, grow, intersect, type Point, type Rect } from '../../shared/level/rect.ts'
import type { Camera } from '../state/camera.ts'
import type { DrawingContext } from '../state/contexts.ts'
import { LayerCache, SIDE, type CachedSquare } from './layer-cache.ts'

const BUILD_MILLISECONDS = { moving: 5, still: 11 }
const FLOOR = ['#33363d', '#393c44'] as const
const COARSER_LEVELS = 6

/** The outline of a rectangle of cells. On staggered grids, the box round it. */
export function outlineOf(geometry: Geometry, cells: Rect): Point[] {
  if (!geometry.square) return cornersOf(geometry.pixelRect(cells))
  const [top] = geometry.outline
  return cornersOf(cells).map(({ x, y }) => ({
    x: geometry.origin(x, y).x + top!.x,
    y: geometry.origin(x, y).y,
  }))
}

/** Where a layer is drawn from, given where the camera looks. */
export const shiftOf = (level: Level, { offset, parallax }: Placed, camera: Point): Point => ({
  x: offset.x + (1 - parallax.x) * (camera.x - level.parallaxOriginX),
  y: offset.y + (1 - parallax.y) * (camera.y - level.parallaxOriginY),
})

/** Sizes a canvas to a camera's window, and sets it to draw in map pixels. */
export function prepareCanvas(context: Context, camera: Camera): void {
  const [width, height] = [
    Math.round(camera.width * devicePixelRatio),
    Math.round(camera.height * devicePixelRatio),
  ]
  if (context.canvas.width !== width || context.canvas.height !== height)
    Object.assign(context.canvas, { width, height })
  context.resetTransform()
  context.clearRect(0, 0, width, height)
  const scale = camera.zoom * devicePixelRatio
  context.setTransform(scale, 0, 0, scale, -camera.seen.x * scale, -camera.seen.y * scale)
}

/** Draws a room's level through a camera, from cached pictures. A frame's cost follows the window, not the map. */
export class Scene {
  private readonly cache: LayerCache
  private readonly stops: (() => void)[]
  private frames = ''
  private lastPosition = ''

  constructor(
    private readonly map: DrawingContext,
    private readonly camera: Camera,
    onStale: () => void,
    private readonly still = false,
  ) {
    this.cache = new LayerCache(map.pictures.art)
    const ticker = still ? undefined : setInterval(() => this.tick() && onStale(), 50)
    const stop = map.document.onChange(({ chunks }) => {
      this.cache.cellsChanged(chunks)
      onStale()
    })
    this.stops = [stop, () => clearInterval(ticker)]
  }

  dispose(): void {
    for (const stop of this.stops) stop()
  }

  /** Returns whether there is more to draw in another frame. `between` draws over the layer at each index. */
  draw(context: Context, between?: (placed: Placed) => void): boolean {
    const { map, camera, cache } = this
    const { level, user, view } = map
    const layers = placedLayers(level.layers, map.view.shows)
    const position = `${camera.x} ${camera.y} ${camera.zoom}`
    const budget = this.still ? 2 : BUILD_MILLISECONDS[position === this.lastPosition ? 'still' : 'moving']
    this.lastPosition = position
    const squares = layers.map((placed) => {
      cache.follow(level, placed, map.pictures.version)
      return this.squaresOf(placed)
    })
    const busy = cache.build(performance.now() + budget)
    prepareCanvas(context, camera)
    this.drawFloor(context)
    const current = map.layer && !view.playing && user.dim ? { layers: [map.layer] } : undefined
    layers.forEach((placed, i) => {
      context.save()
      context.resetTransform()
      context.globalAlpha = placed.opacity * (current && !findLayer(current, placed.layer.id) ? 0.25 : 1)
      for (const square of squares[i]!) this.drawSquare(context, placed, square)
      context.restore()
      between?.(placed)
    })
    return busy
  }

  private tick(): boolean {
    if (!this.map.user.animate || document.hidden) return false
    const time = performance.now()
    const frames = this.map.level.tilesets
      .flatMap((tileset) =>
        tileset.tiles.filter(({ animation }) => animation.length).map(({ id }) => frameAt(tileset, id, time)),
      )
      .join()
    return frames !== this.frames && !!(this.frames = frames) && this.cache.animate(time)
  }

  private squaresOf(placed: Placed): CachedSquare[] {
    const { level, geometry } = this.map
    const { type, id } = placed.layer
    // Tiles are never drawn above their own size, and are scaled up as whole pixels. Outlines, and the
    // labels of placeholders, stay sharp.
    const pictured = level.tilesets.every(({ sheet, tiles }) => (sheet ?? tiles[0])?.picture?.hash)
    const scale = Math.min(
      (type === 'tile' && pictured) || type === 'image' ? 1 : 256,
      2 ** Math.round(Math.log2(this.camera.zoom * devicePixelRatio)),
    )
    const shift = shiftOf(level, placed, this.camera)
    const seen = { ...this.camera.seen, x: this.camera.seen.x - shift.x, y: this.camera.seen.y - shift.y }
    const bounds = type === 'tile' || type === 'value' ? level.bounds : null
    const rect = bounds ? intersect(seen, grow(geometry.pixelRect(bounds), overhangOf(level))) : seen
    const side = SIDE / scale
    const squares: CachedSquare[] = []
    if (!rect) return squares
    for (let row = Math.floor(rect.y / side); row * side < rect.y + rect.height; row++) {
      for (let column = Math.floor(rect.x / side); column * side < rect.x + rect.width; column++)
        squares.push(this.cache.square(id, scale, column, row, true)!)
    }
    return squares
  }

  /** Until a square is drawn, a coarser one or four finer ones stand in. Edges land on whole device pixels. */
  private drawSquare(context: Context, placed: Placed, square: CachedSquare): void {
    const { camera, cache } = this
    const shift = shiftOf(this.map.level, placed, camera)
    const ratio = camera.zoom * devicePixelRatio
    const { x: left, y: top } = camera.seen
    const copy = (from: CachedSquare | undefined, { x, y, width }: Rect) => {
      if (!from?.context) return
      const [x0, y0] = [Math.round((x + shift.x - left) * ratio), Math.round((y + shift.y - top) * ratio)]
      const [x1, y1] = [
        Math.round((x + width + shift.x - left) * ratio),
        Math.round((y + width + shift.y - top) * ratio),
      ]
      const side = width * from.scale
      context.imageSmoothingEnabled =
        placed.layer.type === 'object' || (ratio < from.scale && this.map.geometry.width * from.scale > 24)
      context.drawImage(
        from.context.canvas,
        (x - from.rect.x) * from.scale,
        (y - from.rect.y) * from.scale,
        side,
        side,
        x0,
        y0,
        x1 - x0,
        y1 - y0,
      )
    }
    const at = (scale: number, x: number, y: number) =>
      cache.square(
        placed.layer.id,
        scale,
        Math.floor((x * scale) / SIDE),
        Math.floor((y * scale) / SIDE),
        false,
      )
    const { rect, scale } = square
    for (let step = 0; step <= COARSER_LEVELS; step++) {
      const from = step ? at(scale / 2 ** step, rect.x, rect.y) : square
      if (from?.drawn) return copy(from, rect)
    }
    const half = rect.width / 2
    for (const corner of cornersOf({ ...rect, width: half, height: half }))
      copy(at(scale * 2, corner.x, corner.y), { ...corner, width: half, height: half })
  }

  /** The map's background, or on an infinite map a checkerboard of its chunks. */
  private drawFloor(context: Context): void {
    const { level, geometry } = this.map
    const { seen, zoom } = this.camera
    context.fillStyle = level.background ?? FLOOR[0]
    context.beginPath()
    trace(context, level.bounds ? outlineOf(geometry, level.bounds) : cornersOf(seen))
    context.fill()
    if (level.bounds || geometry.width * zoom < 1) return
    context.fillStyle = level.background ? '#80808018' : FLOOR[1]
    context.beginPath()
    eachChunkIn(geometry.cellRect(seen), (key) => {
      const { x, y } = chunkPosition(key)
      if ((x + y) & 1) trace(context, outlineOf(geometry, chunkRect(key)))
    })
    context.fill()
  }
}
