import type { Problem } from '../level/problem.ts'
import type { Point } from '../level/rect.ts'
import { say } from './messages.ts'

type Code = Parameters<typeof say>[0]

const MOST_CELLS_SHOWN = 500

/** Counts some cells of a layer, and keeps enough of them to show. */
export class CellTally {
  count = 0
  readonly first: Point[] = []

  add(x: number, y: number): void {
    if (this.count++ < MOST_CELLS_SHOWN) this.first.push({ x, y })
  }
}

/** What a merge took, and what it left. */
export class Report {
  changes = 0
  readonly problems: Problem[] = []

  add(code: Code, params?: Parameters<typeof say>[1], cells: Point[] = []): void {
    this.problems.push({ ...say(code, params), severity: 'warning', cells })
  }

  addCells(code: Code, name: string, { count, first }: CellTally): void {
    if (count > 0) this.add(code, { name, count, ...first[0] }, first)
  }
}

/** Each problem once. */
export const distinct = (problems: Problem[]): Problem[] => [
  ...new Map(problems.map((problem) => [problem.text.en, problem])).values(),
]
