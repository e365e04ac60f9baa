import type { LevelDocument } from '../document/level-document.ts'
import type { Level } from '../level/level.ts'
import { merge } from '../merging/merge.ts'

/**
 * Makes an action's changes in a document, as one step, and keeps what teammates changed while it ran. `before` is the
 * level that the script was given. Returns how many changes the action made.
 */
export function applyAction(document: LevelDocument, before: Level, after: Level): number {
  const { level, changes } = merge(document.level, { base: before, theirBase: before, theirs: after })
  document.changeTo(level)
  return changes
}
