import { html } from 'lit'
import { customElement } from 'lit/decorators.js'
import { extentOf } from '../../shared/level/extent.ts'
import { grow } from '../../shared/level/rect.ts'
import { EditorView } from '../editor/editor-view.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { drawSelection } from '../tools/object-editing.ts'
import { currentTool } from '../tools/tools.ts'
import { Gestures } from './gestures.ts'
import { Hands } from './hands.ts'
import { drawLayerMarks, drawTeamMarks } from './marks.ts'
import { Paper } from './paper.ts'
import { prepare, Scene } from './scene.ts'

export function fitMap({ camera, geometry, level }: Editor): void {
  camera.fit(geometry.pixelRect(level.bounds ?? grow(extentOf(level), 4)))
}

/** The map, and over it a second canvas for marks, so that a moving cursor redraws no tiles. */
@customElement('map-canvas')
export class MapCanvas extends EditorView {
  private scene!: Scene
  private hands!: Hands
  private gestures!: Gestures
  private frame = 0
  private sceneStale = true
  private looks: unknown[] = []

  override render() {
    return html`<canvas aria-hidden="true"></canvas>
      <canvas
        tabindex="0"
        role="application"
        aria-label=${t('The map. Arrow keys move, Enter paints, and Shift+Enter starts or ends a drag.')}
      ></canvas>`
  }

  override firstUpdated(): void {
    const { editor } = this
    const { camera, people } = editor
    this.scene = new Scene(editor, camera, () => this.redraw(true))
    this.gestures = new Gestures(editor, () => this.redraw())
    this.hands = new Hands(editor, this.gestures, this.querySelector('canvas:last-child')!, () =>
      this.redraw(),
    )
    const observer = new ResizeObserver(() => {
      if (!this.clientWidth) return
      Object.assign(camera, { width: this.clientWidth, height: this.clientHeight })
      if (camera.fitted) fitMap(editor)
      this.sceneStale = true
      this.draw()
    })
    observer.observe(this)
    this.listen('keydown', (event) => this.hands.windowKey(event))
    this.listen('keyup', (event) => this.hands.windowKey(event))
    this.until(
      ...this.gestures.watch(),
      () => observer.disconnect(),
      () => this.scene.close(),
      camera.moved.on(() => {
        people.set({ view: { x: Math.round(camera.x), y: Math.round(camera.y), zoom: camera.zoom } })
        this.redraw(true)
      }),
      people.moved.on(() => {
        const { view } = people.others.find(({ client }) => client === editor.choices.following) ?? {}
        if (view && (view.x !== camera.x || view.y !== camera.y || view.zoom !== camera.zoom))
          camera.look(view, view.zoom)
        this.redraw()
      }),
    )
  }

  override updated(): void {
    const { level, choices, artVersion, camera } = this.editor
    const looks = [
      JSON.stringify([level.bounds, level.orientation, level.tileWidth]),
      level,
      artVersion,
      choices.shown,
      choices.dim && choices.layer,
    ]
    if (camera.fitted && camera.width && looks[0] !== this.looks[0]) fitMap(this.editor)
    this.redraw(looks.some((look, i) => look !== this.looks[i]))
    this.looks = looks
    this.dataset.tool = this.editor.editable ? currentTool(this.editor).id : 'hand'
  }

  private redraw(scene = false): void {
    this.sceneStale ||= scene
    this.frame ||= requestAnimationFrame(() => this.draw())
  }

  private draw(): void {
    cancelAnimationFrame(this.frame)
    this.frame = 0
    const { editor, hands } = this
    if (!editor.camera.width || editor.choices.playing) return
    const [below, above] = Array.from(this.querySelectorAll('canvas'), (canvas) => canvas.getContext('2d')!)
    if (this.sceneStale) this.sceneStale = this.scene.draw(below!)
    if (this.sceneStale) this.redraw()
    this.toggleAttribute('busy', this.sceneStale)
    prepare(above!, editor.camera)
    const { shift, pointer } = hands
    const gesture = this.gestures.current
    const paper = new Paper(above!, editor, editor.camera, shift)
    above!.save()
    above!.translate(shift.x, shift.y)
    drawLayerMarks(paper)
    if (gesture?.draw) gesture.draw(paper)
    else if (editor.editable) currentTool(editor).hover?.(paper, pointer)
    else drawSelection(paper, false)
    above!.restore()
    drawTeamMarks(paper)
  }
}
