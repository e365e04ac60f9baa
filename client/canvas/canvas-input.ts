import type { Connection } from '../../shared/connection/connection.ts'
import type { Comments } from '../../shared/document/comments.ts'
import { placedLayers } from '../../shared/drawing/level.ts'
import { centreOf } from '../../shared/geometry/geometry.ts'
import { contains, type Point, distance } from '../../shared/level/rect.ts'
import { middleOf } from '../../shared/painting/stamp.ts'
import type { Signal } from '../../shared/signal.ts'
import { shiftOf } from '../drawing/scene.ts'
import { t } from '../locales/language.ts'
import type { Camera } from '../state/camera.ts'
import type { ToolContext } from '../state/contexts.ts'
import { reveal } from '../state/navigation.ts'
import type { GestureRunner } from '../tools/gesture-runner.ts'
import { obstacleTo } from '../tools/obstacles.ts'
import { captureTool } from '../tools/painting.ts'
import type { Pointer } from '../tools/tool.ts'
import { currentTool } from '../tools/tools.ts'
import { ARROWS } from '../ui/arrows.ts'

interface InputContext extends ToolContext {
  readonly camera: Camera
  readonly comments: Pick<Comments, 'threads'>
  readonly connection: Pick<Connection, 'role'>
  readonly pointed: Signal<Point | undefined>
}

const PIN_RADIUS = 14

type Keys = Pick<MouseEvent, 'shiftKey' | 'altKey' | 'ctrlKey' | 'metaKey'>

/** Turns the mouse, pen, touch and keyboard into gestures for the current tool, and into moves of the camera. */
export class CanvasInput {
  pointer: Pointer | undefined
  private readonly touches = new Map<number, Point>()
  private panning = false
  private spaceHeld = false
  private penDown = false

  constructor(
    private readonly map: InputContext,
    private readonly gestures: GestureRunner,
    private readonly element: HTMLElement,
    private readonly redraw: () => void,
  ) {
    element.addEventListener('pointerdown', (event) => this.down(event))
    element.addEventListener('pointermove', (event) => this.move(event))
    element.addEventListener('pointerup', (event) => this.up(event))
    element.addEventListener('pointercancel', (event) => (gestures.cancel(), this.up(event)))
    element.addEventListener('pointerleave', () => gestures.current ?? this.point(undefined))
    element.addEventListener('blur', () => gestures.stopIfPressed())
    element.addEventListener('dblclick', () => this.double())
    element.addEventListener('wheel', (event) => this.wheel(event), { passive: false })
    // Otherwise a quick stroke starts a fling, and Chrome spends the next tap on stopping it.
    element.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false })
    element.addEventListener('contextmenu', (event) => event.preventDefault())
    element.addEventListener('keydown', (event) => this.key(event))
  }

  /** Where the current layer is drawn from. */
  get shift(): Point {
    const { level, view, camera } = this.map
    const placed = placedLayers(level.layers, () => true).find(({ layer }) => layer.id === view.layer)
    return placed ? shiftOf(level, placed, camera) : { x: 0, y: 0 }
  }

  /** For keys that count wherever the focus is. */
  windowKey(event: KeyboardEvent): void {
    const isEscape =
      event.key === 'Escape' && event.type === 'keydown' && !document.querySelector('dialog[open]')
    if (isEscape && this.gestures.cancel()) event.stopPropagation()
    if (event.code !== 'Space') return
    this.spaceHeld = event.type === 'keydown' && !(event.target as Element).matches('input, textarea')
    this.element.classList.toggle('panning', this.spaceHeld)
  }

  private screenOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect()
    return { x: clientX - left, y: clientY - top }
  }

  private point(onMap: Point | undefined, keys?: Keys): void {
    const { map, shift } = this
    const pixel = onMap && { x: onMap.x - shift.x, y: onMap.y - shift.y }
    this.pointer = pixel && {
      pixel,
      cell: map.geometry.cellAt(pixel.x, pixel.y),
      shift: !!keys?.shiftKey,
      alt: !!keys?.altKey,
      ctrl: !!(keys?.ctrlKey || keys?.metaKey),
    }
    map.people.set({ cursor: onMap && { x: Math.round(onMap.x), y: Math.round(onMap.y) } })
    map.pointed.emit(this.pointer?.cell)
    if (this.pointer) this.gestures.move(this.pointer)
    this.redraw()
  }

  private down(event: PointerEvent): void {
    const { map } = this
    // A palm on the glass while a pen draws is not a gesture.
    if (this.penDown && event.pointerType === 'touch') return
    this.penDown = event.pointerType === 'pen'
    const screen = this.screenOf(event)
    this.element.setPointerCapture(event.pointerId)
    this.element.focus({ preventScroll: true, focusVisible: false })
    this.touches.set(event.pointerId, screen)
    if (map.view.following) map.view.set({ following: undefined })
    if (this.touches.size > 1) this.gestures.cancel()
    const thread = map.comments.threads.find((one) => {
      const { x, y } = map.camera.toScreen(centreOf(map.geometry, one))
      return !one.resolved && Math.hypot(screen.x - x - 12, screen.y - y + 12) < PIN_RADIUS
    })
    if (thread && !this.gestures.current) return map.view.set({ panel: 'comments', thread: thread.id })
    const tool = event.button === 2 ? captureTool : currentTool(map)
    const usable = map.editable || (map.choosingArea && event.button === 0)
    this.panning = this.touches.size > 1 || event.button === 1 || this.spaceHeld || !usable || !!tool.pans
    if (map.connection.role === 'view' && event.button === 0)
      map.view.set({
        inspected: this.pointer?.cell,
        message: t('This link can view the map but not change it.'),
      })
    if (this.panning) return
    this.point(map.camera.toMap(screen), event)
    if (this.pointer) this.gestures.press(tool, this.pointer)
  }

  private move(event: PointerEvent): void {
    const { camera } = this.map
    const [before, now] = [this.touches.get(event.pointerId), this.screenOf(event)]
    if (!before && this.touches.size) return
    if (before) this.touches.set(event.pointerId, now)
    if (!this.panning || !before) return this.point(camera.toMap(now), event)
    const other = [...this.touches].find(([id]) => id !== event.pointerId)?.[1]
    const share = other ? 0.5 : 1
    camera.pan((before.x - now.x) * share, (before.y - now.y) * share)
    if (!other) return
    const apart = (at: Point) => Math.max(1, distance(at, other))
    camera.zoomBy(apart(now) / apart(before), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 })
  }

  private up(event: PointerEvent): void {
    if (!this.touches.delete(event.pointerId)) return
    this.penDown = false
    if (!this.panning) this.gestures.release(this.pointer)
    if (this.touches.size === 0) this.panning = false
    if (event.pointerType === 'touch' && !this.gestures.current) this.point(undefined)
  }

  private double(): void {
    const { map, pointer } = this
    const tool = currentTool(map)
    if (pointer && map.editable && !obstacleTo(map, tool)) tool.double?.(map, pointer)
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault()
    const { map } = this
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32
    const [across, down] = [event.deltaX * unit, event.deltaY * unit]
    if (map.view.following) map.view.set({ following: undefined })
    if (event.ctrlKey || event.metaKey)
      map.camera.zoomBy(2 ** (-Math.max(-30, Math.min(30, down)) / 90), this.screenOf(event))
    else if (event.shiftKey && !across) map.camera.pan(down, 0)
    else map.camera.pan(across, down)
    this.point(map.camera.toMap(this.screenOf(event)))
  }

  /** Arrows move a cursor. Enter is a click, and Shift+Enter presses or lets go, for a drag. */
  private key(event: KeyboardEvent): void {
    const { map, shift, gestures } = this
    const { geometry, level, camera } = map
    const step = ARROWS[event.key]
    if ((!step && event.key !== 'Enter') || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    const from =
      this.pointer?.cell ??
      map.view.inspected ??
      (camera.fitted && level.bounds ? middleOf(level.bounds) : geometry.cellAt(camera.x, camera.y))
    const next = step && this.pointer ? { x: from.x + step.x, y: from.y + step.y } : from
    const cell =
      !level.bounds || contains(level.bounds, next.x, next.y) || !contains(level.bounds, from.x, from.y)
        ? next
        : from
    const centre = centreOf(geometry, cell)
    reveal(map, cell)
    this.point({ x: centre.x + shift.x, y: centre.y + shift.y })
    if (step || !(map.editable || map.choosingArea) || !this.pointer) return
    const held = !!gestures.current
    gestures.press(currentTool(map), this.pointer)
    if (held || !event.shiftKey) gestures.release(this.pointer)
  }
}
