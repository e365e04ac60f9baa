import { eachPainted, storedCells } from '../level/cells.ts'
import { allLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { Problem } from '../level/problem.ts'
import type { Point } from '../level/rect.ts'
import { messages } from '../messages/message.ts'
import { kitOf } from './kits.ts'
import { missingTiles } from './missing-tiles.ts'
import { passedLimits } from './passed-limits.ts'

/** Enough to find the fault, and few enough to send to everyone. */
export const MOST_PROBLEM_CELLS = 500

const { say } = messages({
  'out-of-range': {
    en: 'Layer "{layer}" allows {min} to {max}, and has other values in {count} of its cells.',
    zh: '图层“{layer}”只允许 {min} 到 {max}，有 {count} 个格子超出范围。',
  },
})

function outOfRange(level: Level): Problem[] {
  return allLayers(level).flatMap((layer): Problem[] => {
    if (layer.type !== 'value' || !layer.range) return []
    const { min, max } = layer.range
    const cells: Point[] = []
    let count = 0
    eachPainted(level, layer.id, (x, y, value) => {
      if (((value | 0) < min || (value | 0) > max) && count++ < MOST_PROBLEM_CELLS) cells.push({ x, y })
    })
    return count
      ? [{ ...say('out-of-range', { layer: layer.name, min, max, count }), severity: 'error', cells }]
      : []
  })
}

/** How many cells `checkLevel` reads. */
export const checkedCells = (level: Level): number =>
  storedCells(
    level.cells,
    allLayers(level).filter((layer) => layer.type === 'tile' || (layer.type === 'value' && layer.range)),
  )

/** The built-in rules: the limits, the kit's own, the ranges of value layers, and that every tile exists. */
export function checkLevel(level: Level): Problem[] {
  const kit = kitOf(level)
  const tiles = kit.features.tiles ? missingTiles(level, MOST_PROBLEM_CELLS) : []
  return [...passedLimits(level), ...kit.check(level), ...outOfRange(level), ...tiles].map((problem) => ({
    ...problem,
    cells: problem.cells.slice(0, MOST_PROBLEM_CELLS),
  }))
}
