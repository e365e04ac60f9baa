import type { Context } from '../../shared/drawing/art.ts'
import { valueColours } from '../../shared/drawing/colours.ts'
import { trace } from '../../shared/drawing/object-layer.ts'
import { tileBox, TilePainter } from '../../shared/drawing/tiles.ts'
import { chunkRect, eachChunkIn, type CellEdit } from '../../shared/level/cells.ts'
import { contains, intersect, type Point, type Rect } from '../../shared/level/rect.ts'
import type { Area } from '../../shared/painting/area.ts'
import type { Camera } from '../state/camera.ts'
import type { LevelContext, PictureContext } from '../state/contexts.ts'
import { outlineOf } from './scene.ts'

export const ACCENT = '#7d8cff'
export const ALARM = '#ff5257'
const MOST_PREVIEWED = 4000

/** Draws over the map, in map pixels, with lines and text that keep their size on the screen. */
export class OverlayPainter {
  /** The size of one screen pixel. */
  readonly unit: number
  /** The cells in the window. */
  readonly visible: Rect

  constructor(
    readonly context: Context,
    readonly map: LevelContext & PictureContext,
    readonly camera: Camera,
    shift: Point = { x: 0, y: 0 },
  ) {
    const { seen, zoom } = camera
    this.unit = 1 / zoom
    this.visible = map.geometry.cellRect({ ...seen, x: seen.x - shift.x, y: seen.y - shift.y })
  }

  /** Strokes and fills whatever `draw` traces. */
  shape(draw: () => void, stroke: string | undefined, fill?: string, width = 2, dashed = false): void {
    const { context, unit } = this
    context.beginPath()
    draw()
    context.fillStyle = fill ?? ''
    if (fill) context.fill()
    if (!stroke) return
    context.setLineDash(dashed ? [5 * unit, 4 * unit] : [])
    context.strokeStyle = stroke
    context.lineWidth = width * unit
    context.lineJoin = 'round'
    context.stroke()
  }

  polygon(
    points: readonly Point[],
    stroke: string | undefined,
    fill?: string,
    width?: number,
    dashed?: boolean,
  ): void {
    this.shape(() => trace(this.context, points), stroke, fill, width, dashed)
  }

  traceCell({ x, y }: Point): void {
    const { geometry } = this.map
    const origin = geometry.origin(x, y)
    trace(
      this.context,
      geometry.outline.map((corner) => ({ x: origin.x + corner.x, y: origin.y + corner.y })),
    )
  }

  cells(cells: Iterable<Point>, stroke: string | undefined, fill?: string, width?: number): void {
    const draw = () => {
      for (const cell of cells) if (contains(this.visible, cell.x, cell.y)) this.traceCell(cell)
    }
    this.shape(draw, stroke, fill, width)
  }

  /** Its cost follows the window: from afar, a chunk that has any of the area is drawn whole. */
  area(area: Area, fill: string): void {
    const { geometry } = this.map
    const size = geometry.width / this.unit
    const draw = () => {
      const keys: number[] = []
      if (area.chunks.size < 4096 || size < 1) keys.push(...area.chunks.keys())
      else eachChunkIn(this.visible, (key) => keys.push(key))
      const blocks = size < 1 && keys.length > 200 ? keys.map(chunkRect) : area.rects(keys)
      for (const block of blocks) {
        const rect = intersect(block, this.visible)
        if (!rect) continue
        if (geometry.square || size < 8) trace(this.context, outlineOf(geometry, rect))
        else geometry.inDrawOrder(rect, (x, y) => this.traceCell({ x, y }))
      }
    }
    this.shape(draw, undefined, fill)
  }

  /** What some edits to the current layer would look like. */
  previewEdits(edits: Iterable<CellEdit>): void {
    const { context, map } = this
    const { level, layer, geometry, pictures } = map
    const tiles = new TilePainter(level, pictures.art)
    const colourOf = layer?.type === 'value' && valueColours(layer)
    let count = 0
    context.globalAlpha = 0.7
    context.imageSmoothingEnabled = false
    for (const edit of edits) {
      if (++count > MOST_PREVIEWED) break
      if (level.bounds && !contains(level.bounds, edit.x, edit.y)) continue
      const sprite = !colourOf && edit.value !== 0 && tiles.sprite(edit.value)
      if (!sprite) {
        this.cells([edit], undefined, colourOf && edit.value ? colourOf(edit.value | 0) : '#00000070')
        continue
      }
      const origin = geometry.origin(edit.x, edit.y)
      const { x, y, width, height } = tileBox(level, edit.value, sprite, origin.x, origin.y + geometry.height)
      tiles.draw(context, edit.value, x, y, width, height)
    }
    context.globalAlpha = 1
  }

  /** Draws in screen pixels, with the origin at a map pixel. */
  at({ x, y }: Point, draw: (context: Context) => void): void {
    const { context, unit } = this
    context.save()
    context.translate(x, y)
    context.scale(unit, unit)
    context.setLineDash([])
    draw(context)
    context.restore()
  }

  handle(at: Point, round = false): void {
    this.at(at, (context) => {
      context.beginPath()
      context.roundRect(-4.5, -4.5, 9, 9, round ? 5 : 1.5)
      Object.assign(context, { fillStyle: '#ffffff', strokeStyle: '#4f4bd6', lineWidth: 1.5 })
      context.fill()
      context.stroke()
    })
  }

  /** `align` is how much of its width lies left of the point. */
  label(text: string, at: Point, colour: string, { x = 0, y = 0, align = 0.5 } = {}): void {
    this.at(at, (context) => {
      Object.assign(context, {
        font: '600 11px system-ui, sans-serif',
        textAlign: 'left',
        textBaseline: 'middle',
        fillStyle: colour,
      })
      const width = context.measureText(text).width + 12
      context.beginPath()
      context.roundRect(x - width * align, y - 9, width, 18, 6)
      context.fill()
      context.fillStyle = '#ffffff'
      context.fillText(text, x - width * align + 6, y + 0.5)
    })
  }
}
