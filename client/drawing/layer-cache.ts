import type { ChangedChunks } from '../../shared/document/grid.ts'
import type { Art, Context } from '../../shared/drawing/art.ts'
import { drawLayer, type Placed } from '../../shared/drawing/level.ts'
import { shapeOf } from '../../shared/drawing/object-shape.ts'
import { overhangOf, TilePainter } from '../../shared/drawing/tiles.ts'
import { geometryOf } from '../../shared/geometry/orientations.ts'
import { chunkRect, eachChunkIn } from '../../shared/level/cells.ts'
import { hasCells, type ObjectLayer } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import { grow, intersect, union, type Rect } from '../../shared/level/rect.ts'

export const SIDE = 256
const WHOLE: Rect = { x: 0, y: 0, width: SIDE, height: SIDE }
/** About 200 MB. */
const MOST_SQUARES = 800

/** A square of one layer, drawn at a scale that is a power of two. */
export interface CachedSquare {
  owner: CachedLayer
  key: string
  scale: number
  /** What it covers, in map pixels. */
  rect: Rect
  /** Undefined while there is nothing in it. */
  context?: Context
  drawn: boolean
  /** The part that must be drawn again, in its own pixels. */
  stale?: Rect
  animated: boolean
  usedAt: number
}

interface CachedLayer {
  level: Level
  placed: Placed
  /** If any of these changes, everything is drawn again. */
  inputs: unknown[]
  squares: Map<string, CachedSquare>
}

/** The boxes of the objects that differ between two states of a layer. */
function changedBoxes(
  level: Level,
  { objects: before }: ObjectLayer,
  { objects: after }: ObjectLayer,
): Rect[] {
  let [start, end] = [0, 0]
  const shortest = Math.min(before.length, after.length)
  while (start < shortest && before[start] === after[start]) start++
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++
  const changed = [...before.slice(start, before.length - end), ...after.slice(start, after.length - end)]
  return changed.map((object) => grow(shapeOf(level, object).box, object.text ? 400 : 1))
}

/** Cached pictures of the layers. They are built a little each frame, and only what changed is drawn again. */
export class LayerCache {
  time = 0
  private readonly layers = new Map<string, CachedLayer>()
  private readonly all = new Set<CachedSquare>()
  private readonly pool: Context[] = []
  private readonly scratch: Context
  private wanted: CachedSquare[] = []
  private work: Generator<void> | undefined

  constructor(private readonly art: Art) {
    this.scratch = art.graphics.context(SIDE, SIDE)
  }

  /** Call it for each layer in each frame, before asking for its squares. */
  follow(level: Level, placed: Placed, artVersion: number): void {
    const { layer, tint } = placed
    const { bounds, orientation, staggerAxis, staggerIndex, hexSide, renderOrder, tileWidth, tileHeight } =
      level
    const grid = JSON.stringify([
      bounds,
      orientation,
      staggerAxis,
      staggerIndex,
      hexSide,
      renderOrder,
      tileWidth,
      tileHeight,
    ])
    const own =
      layer.type === 'object' ? `${layer.colour} ${layer.drawOrder}` : layer.type === 'tile' ? '' : layer
    const inputs = [level.cells, level.tilesets, artVersion, tint, grid, own]
    const cached = this.layers.get(layer.id)
    if (!cached) return void this.layers.set(layer.id, { level, placed, inputs, squares: new Map() })
    const before = cached.placed.layer
    if (inputs.some((input, i) => input !== cached.inputs[i])) this.invalidate(cached)
    else if (before !== layer && before.type === 'object' && layer.type === 'object')
      this.invalidate(cached, changedBoxes(level, before, layer))
    Object.assign(cached, { level, placed, inputs })
  }

  cellsChanged(chunks: ChangedChunks): void {
    for (const [id, keys] of chunks) {
      const cached = this.layers.get(id)
      if (!cached) continue
      const geometry = geometryOf(cached.level)
      this.invalidate(
        cached,
        Array.from(keys, (key) =>
          grow(geometry.pixelRect(grow(chunkRect(key), 1)), overhangOf(cached.level)),
        ),
      )
    }
  }

  /** Moves animations on. Returns whether any picture has one. */
  animate(time: number): boolean {
    this.time = time
    const moving = [...this.all].filter(({ animated }) => animated)
    for (const square of moving) square.stale = WHOLE
    return moving.length > 0
  }

  /** A square if there is one. With `want`, one is made, and is drawn by the next `build` if it needs to be. */
  square(layer: string, scale: number, column: number, row: number, want: boolean): CachedSquare | undefined {
    const owner = this.layers.get(layer)!
    const key = `${scale} ${column} ${row}`
    let square = owner.squares.get(key)
    if (!square && want) {
      const side = SIDE / scale
      square = {
        owner,
        key,
        scale,
        rect: { x: column * side, y: row * side, width: side, height: side },
        drawn: false,
        stale: WHOLE,
        animated: false,
        usedAt: 0,
      }
      owner.squares.set(key, square)
      this.all.add(square)
    }
    if (square) square.usedAt = performance.now()
    if (want && square?.stale) this.wanted.push(square)
    return square
  }

  /** Works on the wanted squares until a deadline. Returns whether it had anything to do. */
  build(deadline: number): boolean {
    const area = ({ drawn, stale = WHOLE, animated }: CachedSquare) =>
      drawn && !animated ? stale.width * stale.height : 2 * SIDE * SIDE
    const queue = this.wanted.sort((a, b) => area(a) - area(b))
    const busy = queue.length > 0 || this.work !== undefined
    this.wanted = []
    while (performance.now() < deadline && (this.work ?? queue.length)) {
      this.work ??= this.draw(queue.shift()!)
      if (this.work.next().done) this.work = undefined
    }
    if (this.all.size > MOST_SQUARES) this.evict()
    return busy
  }

  private *draw(square: CachedSquare): Generator<void> {
    const { stale: part, scale, rect, owner } = square
    if (!part) return
    const { level, placed } = owner
    square.stale = undefined
    if (this.isBlank(square)) {
      this.release(square)
      square.drawn = true
      return
    }
    const { scratch, art } = this
    const tiles = new TilePainter(level, art, placed.tint, this.time)
    const window = { scale, left: Math.round(rect.x * scale), top: Math.round(rect.y * scale), part }
    scratch.clearRect(0, 0, SIDE, SIDE)
    yield* drawLayer(scratch, level, placed.layer, window, { tiles, art, tint: placed.tint, shapes: true })
    if (!this.all.has(square)) return
    const { x, y, width, height } = square.context ? part : WHOLE
    square.context ??= this.pool.pop() ?? art.graphics.context(SIDE, SIDE)
    square.context.clearRect(x, y, width, height)
    square.context.drawImage(
      scratch.canvas,
      part.x,
      part.y,
      part.width,
      part.height,
      part.x,
      part.y,
      part.width,
      part.height,
    )
    square.animated = (tiles.animated && level.tileWidth * scale >= 8) || (square.animated && part !== WHOLE)
    square.drawn = true
  }

  private isBlank({ rect, owner: { level, placed } }: CachedSquare): boolean {
    const { layer } = placed
    if (layer.type === 'object') return layer.objects.length === 0
    if (!hasCells(layer)) return false
    const near = geometryOf(level).cellRect(grow(rect, overhangOf(level) + 1))
    const cells = level.bounds ? intersect(near, level.bounds) : near
    if (!cells || (layer.type === 'value' && level.bounds)) return !cells
    if (cells.width * cells.height > 2 ** 14) {
      for (const key of level.cells.keys(layer.id)) if (intersect(chunkRect(key), cells)) return false
      return true
    }
    let blank = true
    eachChunkIn(cells, (key) => (blank &&= !level.cells.chunk(layer.id, key)))
    return blank
  }

  private invalidate({ squares }: CachedLayer, boxes?: Rect[]): void {
    const few = boxes && boxes.length > 32 ? [boxes.reduce(union)] : boxes
    for (const square of squares.values()) {
      const { rect, scale } = square
      if (!few) square.stale = WHOLE
      for (const box of few ?? []) {
        const [x, y] = [Math.floor((box.x - rect.x) * scale), Math.floor((box.y - rect.y) * scale)]
        const part = intersect(
          WHOLE,
          grow({ x, y, width: Math.ceil(box.width * scale), height: Math.ceil(box.height * scale) }, 8),
        )
        if (part) square.stale = union(square.stale, part)
      }
    }
  }

  private release(square: CachedSquare): void {
    if (square.context) this.pool.push(square.context)
    square.context = undefined
  }

  /** The least recently used go, and never one that is on the screen. */
  private evict(): void {
    const old = [...this.all]
      .filter(({ usedAt }) => performance.now() - usedAt > 500)
      .sort((a, b) => a.usedAt - b.usedAt)
    for (const square of old.slice(0, this.all.size - MOST_SQUARES * 0.8)) {
      this.release(square)
      this.all.delete(square)
      square.owner.squares.delete(square.key)
    }
  }
}
