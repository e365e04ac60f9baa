import type { Observable, ToolContext } from '../state/contexts.ts'
import { obstacleTo } from './obstacles.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'
import { currentTool } from './tools.ts'

interface Running {
  gesture: Gesture
  tool: Tool
  /** The layer and the tool in hand when it started. It lasts only as long as they do. */
  layer: string
  inHand: Tool
  /** Between a press and its release, the undo step that is open is this gesture's. */
  pressed: boolean
}

/** Runs one gesture at a time, on the layer where it started, as an undo step that holds nothing else to cancel. */
export class GestureRunner {
  private running: Running | undefined
  /** The gesture's own code is running, so whatever changes now is its doing. */
  private acting = false

  constructor(
    private readonly map: ToolContext & Observable,
    private readonly redraw: () => void,
  ) {}

  get current(): Gesture | undefined {
    return this.running?.gesture
  }

  /** Follows the map for what ends a gesture. Returns the functions that stop that, and the gesture in hand. */
  watch(): (() => void)[] {
    const { document, changed } = this.map
    return [
      changed.on(() => this.stopIfOutdated()),
      document.onChange(({ local }) => local && this.stopIfPressed()),
      () => this.stop(),
    ]
  }

  /** Starts a gesture, or goes on with one that takes several clicks. */
  press(tool: Tool, pointer: Pointer): void {
    if (this.running) return this.hold(this.running)
    const { map } = this
    const obstacle = obstacleTo(map, tool)
    if (obstacle) return map.view.say(obstacle)
    map.view.set({ inspected: pointer.cell, highlighted: [], message: '' })
    const inHand = currentTool(map)
    const running: Running = { gesture: {}, tool, layer: map.view.layer, inHand, pressed: false }
    this.hold((this.running = running))
    running.gesture = this.act(() => tool.start(map, pointer)) ?? {}
    if (running.gesture.hint) map.view.say(running.gesture.hint)
  }

  move(pointer: Pointer): void {
    this.act(() => this.current?.move?.(pointer))
  }

  release(pointer: Pointer | undefined): void {
    const { running } = this
    if (!running?.pressed) return
    if (!pointer || this.act(() => running.gesture.end?.(pointer)) !== 'more') return this.stop()
    running.pressed = false
    this.map.document.history.end()
    this.redraw()
  }

  /** Takes back the gesture in hand. Returns whether there was one. */
  cancel(): boolean {
    const { running } = this
    if (running?.pressed) this.act(() => this.map.document.history.cancel())
    this.stop()
    return !!running
  }

  /** What a drag has done so far stays, as its own undo step. */
  stopIfPressed(): void {
    if (!this.acting && this.running?.pressed) this.stop()
  }

  private hold(running: Running): void {
    if (!running.pressed) this.map.document.history.begin()
    running.pressed = true
  }

  private stopIfOutdated(): void {
    const { map, running } = this
    if (!running || this.acting) return
    const { tool, layer, inHand } = running
    const isMoved = layer !== map.view.layer || inHand !== currentTool(map)
    const obstacle = obstacleTo(map, tool)
    if (!isMoved && !obstacle && (map.editable || tool.readOnly)) return
    this.stop()
    if (obstacle && layer === map.view.layer) map.view.say(obstacle)
  }

  private stop(): void {
    const { map, running } = this
    if (!running) return
    this.running = undefined
    if (running.pressed) map.document.history.end()
    map.view.set(map.view.message === running.gesture.hint ? { message: '' } : {})
    this.redraw()
  }

  /** A gesture whose code fails is taken back. */
  private act<Result>(code: () => Result): Result {
    this.acting = true
    try {
      return code()
    } catch (error) {
      if (this.running?.pressed) this.map.document.history.cancel()
      this.stop()
      throw error
    } finally {
      this.acting = false
    }
  }
}
