import type { IconNode } from 'lucide'
import type { Point } from '../../shared/level/rect.ts'
import type { OverlayPainter } from '../drawing/overlay-painter.ts'
import type { Phrase } from '../locales/language.ts'
import type { ToolContext } from '../state/contexts.ts'

export interface Pointer {
  /** In the current layer's own pixels. */
  pixel: Point
  cell: Point
  shift: boolean
  alt: boolean
  ctrl: boolean
}

/**
 * From a press to its release. All that it changes is one undo step, and Escape takes it back. If the layer or the
 * tool changes first, it stops where it is and `end` is not called.
 */
export interface Gesture {
  /** Shown in the status line while it lasts. */
  hint?: string
  move?(pointer: Pointer): void
  /** `more` keeps the gesture going until the next release. */
  end?(pointer: Pointer): 'more' | void
  draw?(painter: OverlayPainter): void
}

export interface Tool {
  id: string
  name: Phrase
  icon: IconNode
  key: string
  /** Whether the toolbar has it, for this room and layer. */
  suits(map: ToolContext): boolean
  /** The ids of the commands that show beside the map while it is in hand. */
  options?: string[]
  /** It changes nothing, so it works on a locked layer. */
  readOnly?: boolean
  /** It puts down the tiles or the terrain in hand, so the map must have them. */
  usesStamp?: boolean
  pans?: boolean
  /** It stays in hand when another tile, value or terrain is chosen. */
  keptOnPick?: boolean
  start(map: ToolContext, pointer: Pointer): Gesture | void
  double?(map: ToolContext, pointer: Pointer): void
  /** Draws while there is no gesture. */
  hover?(map: ToolContext, painter: OverlayPainter, pointer: Pointer | undefined): void
}
