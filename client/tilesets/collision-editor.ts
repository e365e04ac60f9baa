import { html, svg } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { Circle, Pentagon, Square, SquareCheck, Trash2 } from 'lucide'
import { shapeOf } from '../../shared/drawing/object-shape.ts'
import { FLAT } from '../../shared/kits/general/collision.ts'
import { makeObject, type LevelObject } from '../../shared/level/object.ts'
import { boxAround, samePoint, type Point } from '../../shared/level/rect.ts'
import { t } from '../locales/language.ts'
import type { PictureContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import { iconButton } from '../ui/view.ts'
import { tileImage } from '../widgets/tile-image.ts'

export type ShapesChange = (shapes: LevelObject[]) => LevelObject[]

/**
 * Draws collision shapes on one tile: drag a box or an ellipse, or click out a polygon.
 * @fires shapes - `detail` is a `ShapesChange`, to be made to each chosen tile's own shapes
 */
@customElement('collision-editor')
export class CollisionEditor extends MapElement<PictureContext> {
  @property({ attribute: false }) cell = 0
  @property({ attribute: false }) size = { width: 1, height: 1 }
  @property({ attribute: false }) shapes: LevelObject[] = []
  @state() private kind: 'rectangle' | 'ellipse' | 'polygon' = 'rectangle'
  @state() private points: Point[] = []

  override render() {
    const { width, height } = this.size
    const side = Math.max(width, height)
    const tool = (kind: CollisionEditor['kind'], name: string, shape: typeof Square) =>
      iconButton(name, shape, () => Object.assign(this, { kind, points: [] }), {
        pressed: this.kind === kind,
      })
    const outline = (shape: LevelObject) =>
      svg`<polygon points=${shapeOf(FLAT, shape)
        .outline.map(({ x, y }) => `${x},${y}`)
        .join(' ')} />`
    return html`<div class="pad">
        ${tileImage(this.map, this.cell, 160)}
        <svg
          viewBox="${(width - side) / 2} ${(height - side) / 2} ${side} ${side}"
          aria-hidden="true"
          @pointerdown=${this.point}
          @pointermove=${this.point}
          @pointerup=${this.point}
        >
          ${[...this.shapes, ...(this.points.length ? [this.drawn] : [])].map(outline)}
        </svg>
      </div>
      <div class="tools">
        ${tool('rectangle', t('Add a rectangle'), Square)}${tool('ellipse', t('Add an ellipse'), Circle)}${tool('polygon', t('Add a polygon'), Pentagon)}
        ${iconButton(t('Cover the whole tile'), SquareCheck, () => this.emit(() => [makeObject({ width, height })]))}
        ${iconButton(t('Remove the last shape'), Trash2, () => this.emit((shapes) => shapes.slice(0, -1)), { disabled: !this.shapes.length })}
      </div>`
  }

  private get drawn(): LevelObject {
    const { kind: shape, points } = this
    return makeObject(shape === 'polygon' ? { shape, points } : { shape, ...boxAround(points) })
  }

  private add(shape: LevelObject): void {
    this.emit((shapes) => [...shapes, shape])
  }

  private emit(detail: ShapesChange): void {
    this.points = []
    this.dispatchEvent(new CustomEvent('shapes', { detail }))
  }

  private readonly point = (event: PointerEvent) => {
    const element = event.currentTarget as SVGSVGElement
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      element.getScreenCTM()!.inverse(),
    )
    const at = { x: Math.round(x), y: Math.round(y) }
    const [first] = this.points
    if (this.kind === 'polygon') {
      if (event.type !== 'pointerdown') return
      const closes =
        this.points.length > 2 &&
        (samePoint(at, this.points.at(-1)) || Math.hypot(x - first!.x, y - first!.y) < this.size.width / 12)
      if (closes) this.add(this.drawn)
      else this.points = [...this.points, at]
    } else if (event.type === 'pointerdown') {
      element.setPointerCapture(event.pointerId)
      this.points = [at]
    } else if (first) {
      this.points = [first, at]
      const { drawn } = this
      if (event.type !== 'pointerup') return
      if (drawn.width && drawn.height) this.add(drawn)
      else this.points = []
    }
  }
}
