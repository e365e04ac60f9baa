import type { Level } from '../level/level.ts'
import type { Problem } from '../level/problem.ts'
import { mergeCells } from './merge-cells.ts'
import { addAndChangeItems } from './merge-items.ts'
import { removeUnusedTiles } from './merge-tilesets.ts'
import { moveItems, orderItems, removeItems } from './merge-tree.ts'
import { Report } from './report.ts'
import { levelFrom, stateOf, type Sides } from './state.ts'
import { withOurTileIds } from './tile-ids.ts'

/** Two levels that went their own ways from one. */
export interface Fork {
  base: Level
  /** The base as the other side saw it, without whatever its format could not carry. */
  theirBase: Level
  theirs: Level
}

export interface Merged {
  /** It shares the chunks that did not change with ours, so use it before ours changes. */
  level: Level
  /** How many cells and parts the other side changed. */
  changes: number
  /** In each, our side stayed. */
  conflicts: Problem[]
}

/** Makes the other side's changes to ours, by cell, part and property. Parts must have the same ids in all four. */
export function merge(level: Level, fork: Fork): Merged {
  const { ours, base, theirBase, theirs } = withOurTileIds({ ours: level, ...fork })
  return mergeStates({
    ours: stateOf(ours),
    base: stateOf(base),
    theirBase: stateOf(theirBase),
    theirs: stateOf(theirs),
  })
}

/** The steps of a merge. Each leaves `items` a whole tree. */
export function mergeStates(sides: Sides): Merged {
  const report = new Report()
  const items = new Map(sides.ours.items)
  addAndChangeItems(items, sides, report)
  moveItems(items, sides, report)
  removeItems(items, sides, report)
  orderItems(items, sides, report)
  const cells = mergeCells(items, sides, report)
  removeUnusedTiles(items, cells, sides, report)
  return { level: levelFrom(items, cells), changes: report.changes, conflicts: report.problems }
}
