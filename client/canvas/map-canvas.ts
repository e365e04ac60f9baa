import { html } from 'lit'
import { customElement } from 'lit/decorators.js'
import { OverlayPainter } from '../drawing/overlay-painter.ts'
import { drawLayerOverlays, drawTeamOverlays } from '../drawing/overlays.ts'
import { prepareCanvas, Scene } from '../drawing/scene.ts'
import { t } from '../locales/language.ts'
import { MapElement } from '../state/map-element.ts'
import { fitMap } from '../state/navigation.ts'
import type { OpenMap } from '../state/open-map.ts'
import { GestureRunner } from '../tools/gesture-runner.ts'
import { drawSelection } from '../tools/object-editing.ts'
import { currentTool } from '../tools/tools.ts'
import { CanvasInput } from './canvas-input.ts'

/** The map, and over it a second canvas for overlays, so that a moving cursor redraws no tiles. */
@customElement('map-canvas')
export class MapCanvas extends MapElement<OpenMap> {
  private scene!: Scene
  private input!: CanvasInput
  private gestures!: GestureRunner
  private frame = 0
  private sceneStale = true
  private drawnFrom: unknown[] = []

  override render() {
    return html`<canvas aria-hidden="true"></canvas>
      <canvas
        tabindex="0"
        role="application"
        aria-label=${t('The map. Arrow keys move, Enter paints, and Shift+Enter starts or ends a drag.')}
      ></canvas>`
  }

  override firstUpdated(): void {
    const { map } = this
    const { camera, people } = map
    this.scene = new Scene(map, camera, () => this.redraw(true))
    this.gestures = new GestureRunner(map, () => this.redraw())
    this.input = new CanvasInput(map, this.gestures, this.querySelector('canvas:last-child')!, () =>
      this.redraw(),
    )
    const observer = new ResizeObserver(() => {
      if (!this.clientWidth) return
      Object.assign(camera, { width: this.clientWidth, height: this.clientHeight })
      if (camera.fitted) fitMap(map)
      this.sceneStale = true
      this.draw()
    })
    observer.observe(this)
    this.listen('keydown', (event) => this.input.windowKey(event))
    this.listen('keyup', (event) => this.input.windowKey(event))
    this.onDisconnect(
      () => cancelAnimationFrame(this.frame),
      ...this.gestures.watch(),
      () => observer.disconnect(),
      () => this.scene.dispose(),

      camera.moved.on(() => {
        people.set({ view: { x: Math.round(camera.x), y: Math.round(camera.y), zoom: camera.zoom } })
        this.redraw(true)
      }),
      people.moved.on(() => {
        const { view } = people.others.find(({ client }) => client === map.view.following) ?? {}
        if (view && (view.x !== camera.x || view.y !== camera.y || view.zoom !== camera.zoom))
          camera.look(view, view.zoom)
        this.redraw()
      }),
    )
  }

  override updated(): void {
    const { level, user, view, pictures, camera } = this.map
    const drawnFrom = [
      JSON.stringify([level.bounds, level.orientation, level.tileWidth]),
      level,
      pictures.version,
      view.shown,
      user.dim && view.layer,
    ]
    if (camera.fitted && camera.width && drawnFrom[0] !== this.drawnFrom[0]) fitMap(this.map)
    this.redraw(drawnFrom.some((value, i) => value !== this.drawnFrom[i]))
    this.drawnFrom = drawnFrom
    this.dataset.tool = this.map.editable ? currentTool(this.map).id : 'hand'
  }

  private redraw(scene = false): void {
    this.sceneStale ||= scene
    this.frame ||= requestAnimationFrame(() => this.draw())
  }

  private draw(): void {
    cancelAnimationFrame(this.frame)
    this.frame = 0
    const { map, input } = this
    if (!map.camera.width || map.view.playing) return
    const [below, above] = Array.from(this.querySelectorAll('canvas'), (canvas) => canvas.getContext('2d')!)
    if (this.sceneStale) this.sceneStale = this.scene.draw(below!)
    if (this.sceneStale) this.redraw()
    this.toggleAttribute('busy', this.sceneStale)
    prepareCanvas(above!, map.camera)
    const { shift, pointer } = input
    const gesture = this.gestures.current
    const painter = new OverlayPainter(above!, map, map.camera, shift)
    above!.save()
    above!.translate(shift.x, shift.y)
    drawLayerOverlays(map, painter)
    if (gesture?.draw) gesture.draw(painter)
    else if (map.editable) currentTool(map).hover?.(map, painter, pointer)
    else drawSelection(map, painter, false)
    above!.restore()
    drawTeamOverlays(map, painter)
  }
}
