import type { Editor } from '../editor/editor.ts'
import { obstacleTo } from '../tools/obstacles.ts'
import type { Gesture, Pointer, Tool } from '../tools/tool.ts'
import { currentTool } from '../tools/tools.ts'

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
export class Gestures {
  private running: Running | undefined
  /** The gesture's own code is running, so whatever changes now is its doing. */
  private acting = false

  constructor(
    private readonly editor: Editor,
    private readonly redraw: () => void,
  ) {}

  get current(): Gesture | undefined {
    return this.running?.gesture
  }

  /** Follows the room for what ends a gesture. Returns the functions that stop that. */
  watch(): (() => void)[] {
    const { document, changed } = this.editor
    return [
      changed.on(() => this.stopIfOutdated()),
      document.onChange(({ local }) => local && this.stopIfPressed()),
    ]
  }

  /** Starts a gesture, or goes on with one that takes several clicks. */
  press(tool: Tool, pointer: Pointer): void {
    if (this.running) return this.hold(this.running)
    const { editor } = this
    const obstacle = obstacleTo(editor, tool)
    if (obstacle) return editor.say(obstacle)
    editor.choose({ inspected: pointer.cell, highlighted: [], message: '' })
    const inHand = currentTool(editor)
    const running: Running = { gesture: {}, tool, layer: editor.choices.layer, inHand, pressed: false }
    this.hold((this.running = running))
    running.gesture = this.act(() => tool.start(editor, pointer)) ?? {}
    if (running.gesture.hint) editor.say(running.gesture.hint)
  }

  move(pointer: Pointer): void {
    this.act(() => this.current?.move?.(pointer))
  }

  release(pointer: Pointer | undefined): void {
    const { running } = this
    if (!running?.pressed) return
    if (!pointer || this.act(() => running.gesture.end?.(pointer)) !== 'more') return this.stop()
    running.pressed = false
    this.editor.document.history.end()
    this.redraw()
  }

  /** Takes back the gesture in hand. Returns whether there was one. */
  cancel(): boolean {
    const { running } = this
    if (running?.pressed) this.act(() => this.editor.document.history.cancel())
    this.stop()
    return !!running
  }

  /** What a drag has done so far stays, as its own undo step. */
  stopIfPressed(): void {
    if (!this.acting && this.running?.pressed) this.stop()
  }

  private hold(running: Running): void {
    if (!running.pressed) this.editor.document.history.begin()
    running.pressed = true
  }

  private stopIfOutdated(): void {
    const { editor, running } = this
    if (!running || this.acting) return
    const { tool, layer, inHand } = running
    const isMoved = layer !== editor.choices.layer || inHand !== currentTool(editor)
    const obstacle = obstacleTo(editor, tool)
    if (!isMoved && !obstacle && (editor.editable || tool.looksOnly)) return
    this.stop()
    if (obstacle && layer === editor.choices.layer) editor.say(obstacle)
  }

  private stop(): void {
    const { editor, running } = this
    if (!running) return
    this.running = undefined
    if (running.pressed) editor.document.history.end()
    if (editor.choices.message === running.gesture.hint) editor.choices.message = ''
    editor.changed.emit()
    this.redraw()
  }

  /** A gesture whose code fails is taken back. */
  private act<Result>(code: () => Result): Result {
    this.acting = true
    try {
      return code()
    } catch (error) {
      if (this.running?.pressed) this.editor.document.history.cancel()
      this.stop()
      throw error
    } finally {
      this.acting = false
    }
  }
}
