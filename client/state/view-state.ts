import type { Layer } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import type { Point } from '../../shared/level/rect.ts'
import type { Area } from '../../shared/painting/area.ts'
import { State } from './state.ts'

/** What one person has chosen, hidden and selected in one map. None of it is part of the level. */
export class ViewState extends State<ViewState> {
  layer = ''
  /** The tileset that the palette shows. */
  slot = 0
  /** Layers that this person shows or hides, whatever their `visible` says. */
  shown: ReadonlyMap<string, boolean> = new Map()
  selection: Area | undefined
  objects: ReadonlySet<string> = new Set()
  /** Where the last stroke ended. Nothing shows it, so it is written directly. */
  strokeEnd: Point | undefined
  /** The cell that the inspector shows. */
  inspected: Point | undefined
  /** Cells to draw the eye to: a chosen problem's, or those that lack a transition. */
  highlighted: readonly Point[] = []
  panel: 'map' | 'history' | 'comments' | 'scripts' = 'map'
  /** A thread, or the cell that a new one is being written for. */
  thread: string | Point | undefined
  /** An old version that is shown in place of the map, and where it differs from now. */
  version: { id: string; level: Level; changed: Area } | undefined
  playing: 'play' | 'watch' | undefined
  following: number | undefined
  /** The status line. */
  message = ''

  readonly shows = (layer: Layer): boolean => this.shown.get(layer.id) ?? layer.visible

  say(message: string): void {
    this.set({ message })
  }
}
