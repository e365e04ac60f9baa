import type { Level } from '../../shared/level/level.ts'
import type { Point } from '../../shared/level/rect.ts'
import type { Area } from '../../shared/painting/area.ts'
import { stampOf } from '../../shared/painting/stamp.ts'

/** What one person has chosen, hidden and selected. None of it is part of the level. */
export class Choices {
  tool = 'stamp'
  layer = ''
  /** The tileset that the palette shows. */
  slot = 0
  stamp = stampOf(1)
  /** What a value layer is painted with. */
  values = stampOf(1)
  /** While it is set, the painting tools paint terrain and not the stamp. */
  terrain: { slot: number; set: string; terrain: number } | undefined
  filled = true
  random = false
  mirrorX = false
  mirrorY = false
  snap = false
  grid = true
  dim = false
  collisions = false
  labels = true
  animate = !matchMedia('(prefers-reduced-motion: reduce)').matches
  /** Layers that this person shows or hides, whatever their `visible` says. */
  shown: ReadonlyMap<string, boolean> = new Map()
  selection: Area | undefined
  objects: ReadonlySet<string> = new Set()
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
}
