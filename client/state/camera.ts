import type { Point, Rect } from '../../shared/level/rect.ts'
import { Signal } from '../../shared/signal.ts'

const LEAST_ZOOM = 1 / 2048
const MOST_ZOOM = 256

/** Which part of the map a window shows. Screen positions are CSS pixels from its top left. */
export class Camera {
  /** The map pixel in the middle of the window. */
  x = 0
  y = 0
  zoom = 1
  width = 0
  height = 0
  /** It has not been moved since `fit`, so it fits again when the window changes. */
  fitted = true
  readonly moved = new Signal()

  get seen(): Rect {
    return { ...this.toMap({ x: 0, y: 0 }), width: this.width / this.zoom, height: this.height / this.zoom }
  }

  toMap({ x, y }: Point): Point {
    return { x: this.x + (x - this.width / 2) / this.zoom, y: this.y + (y - this.height / 2) / this.zoom }
  }

  toScreen({ x, y }: Point): Point {
    return { x: (x - this.x) * this.zoom + this.width / 2, y: (y - this.y) * this.zoom + this.height / 2 }
  }

  look({ x, y }: Point, zoom = this.zoom, fitted = false): void {
    Object.assign(this, { x, y, zoom: Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, zoom)), fitted })
    this.moved.emit()
  }

  pan(across: number, down: number): void {
    this.look({ x: this.x + across / this.zoom, y: this.y + down / this.zoom })
  }

  /** The map pixel under `about` stays where it is. */
  zoomBy(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const fixed = this.toMap(about)
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, this.zoom * factor))
    this.look(
      { x: fixed.x - (about.x - this.width / 2) / zoom, y: fixed.y - (about.y - this.height / 2) / zoom },
      zoom,
    )
  }

  fit(rect: Rect, margin = Math.min(36, this.width / 40)): void {
    const zoom = Math.min((this.width - 2 * margin) / rect.width, (this.height - 2 * margin) / rect.height)
    this.look({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 }, zoom, true)
  }
}
