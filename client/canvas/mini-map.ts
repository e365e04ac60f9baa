import { html } from 'lit'
import { customElement } from 'lit/decorators.js'
import { chunkRect } from '../../shared/level/cells.ts'
import { cellLayers } from '../../shared/level/layer.ts'
import { contains, cornersOf, grow, union, type Rect } from '../../shared/level/rect.ts'
import { OverlayPainter } from '../drawing/overlay-painter.ts'
import { prepareCanvas, Scene } from '../drawing/scene.ts'
import { Camera } from '../state/camera.ts'
import type { DrawingContext } from '../state/contexts.ts'
import { MapElement } from '../state/map-element.ts'
import type { People } from '../state/people.ts'
import { throttled } from '../ui/throttled.ts'

type MiniMapContext = DrawingContext & {
  readonly camera: Camera
  readonly people: Pick<People, 'others' | 'moved'>
}

const SIZE = { width: 176, height: 124 }
/** On an infinite map it shows what is painted within this many cells of the window. */
const REACH = 2048

/** The whole map, with the window and everyone in it. It shows only while the window does not. */
@customElement('mini-map')
export class MiniMap extends MapElement<MiniMapContext> {
  private readonly camera = Object.assign(new Camera(), SIZE)
  private scene!: Scene
  private whole: Rect | undefined
  private frame = 0

  override render() {
    return html`<canvas aria-hidden="true"></canvas
      ><canvas aria-hidden="true" @pointerdown=${this.jump} @pointermove=${this.jump}></canvas>`
  }

  override firstUpdated(): void {
    const { camera, people, changed } = this.map
    const drawSoon = throttled(250, () => this.drawMap())
    const markSoon = throttled(30, () => this.drawMarks())
    this.scene = new Scene(this.map, this.camera, drawSoon, true)
    this.hidden = true
    this.onDisconnect(
      () => this.scene.dispose(),
      () => cancelAnimationFrame(this.frame),
      drawSoon.stop,
      markSoon.stop,
      changed.on(drawSoon),
      camera.moved.on(drawSoon),
      camera.moved.on(markSoon),
      people.moved.on(markSoon),
    )
  }

  private readonly jump = (event: PointerEvent) => {
    if (!event.buttons) return
    ;(event.target as Element).setPointerCapture(event.pointerId)
    this.map.camera.look(this.camera.toMap({ x: event.offsetX, y: event.offsetY }))
  }

  private measure(): Rect {
    const { level, geometry, camera } = this.map
    if (level.bounds) return geometry.pixelRect(level.bounds)
    const here = geometry.cellAt(camera.x, camera.y)
    const near = grow({ ...here, width: 1, height: 1 }, REACH)
    const chunks = cellLayers(level).flatMap(({ id }) => Array.from(level.cells.keys(id), chunkRect))
    const start = grow({ x: here.x & ~31, y: here.y & ~31, width: 32, height: 32 }, 32)
    return geometry.pixelRect(chunks.filter(({ x, y }) => contains(near, x, y)).reduce(union, start))
  }

  private drawMap(): void {
    cancelAnimationFrame(this.frame)
    const { camera, view } = this.map
    this.whole = this.measure()
    this.hidden =
      !!view.playing ||
      camera.fitted ||
      cornersOf(this.whole).every(({ x, y }) => contains(camera.seen, x, y))
    if (this.hidden || !this.isConnected) return
    this.camera.fit(this.whole, 4)
    const build = () => {
      if (this.scene.draw(this.querySelector('canvas')!.getContext('2d')!))
        this.frame = requestAnimationFrame(build)
    }
    build()
    this.drawMarks()
  }

  private drawMarks(): void {
    if (this.hidden) return
    const { map, camera } = this
    const context = this.querySelector<HTMLCanvasElement>('canvas:last-child')!.getContext('2d')!
    prepareCanvas(context, camera)
    const painter = new OverlayPainter(context, map, camera)
    painter.polygon(cornersOf(grow(map.camera.seen, painter.unit)), '#ffffff', '#ffffff20', 1.5)
    for (const { colour, cursor, view } of map.people.others) {
      const at = cursor ?? view
      if (at) painter.shape(() => context.arc(at.x, at.y, 4 * painter.unit, 0, 7), '#ffffff', colour, 1)
    }
  }
}
