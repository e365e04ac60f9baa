import type { Connection } from '../../shared/connection/connection.ts'
import { checkedCells, checkLevel } from '../../shared/kits/check.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { Signal } from '../../shared/signal.ts'
import { Disposables } from '../ui/disposables.ts'
import { throttled } from '../ui/throttled.ts'

/** Above this many cells, only the server checks the rules. */
const MOST_CHECKED = 2_000_000

/** The built-in rules are checked here as people paint. A room's own rules are run by the server. */
export class ProblemChecker {
  /** After each check, with whether it found something other than the one before. */
  readonly checked = new Signal<boolean>()
  private readonly disposables = new Disposables()
  private found: Problem[] | undefined

  constructor(private readonly connection: Pick<Connection, 'document' | 'status'>) {
    const checkSoon = throttled(120, () => this.check())
    this.disposables.add(checkSoon.stop, connection.document.onChange(checkSoon))
    this.check()
  }

  get problems(): Problem[] {
    const reported = this.connection.status?.problems ?? []
    return this.found
      ? [...this.found, ...reported.filter(({ code, place }) => code === 'script-rule' || place?.file)]
      : reported
  }

  /** Brings `problems` up to date at once. By itself it follows an edit a moment later. */
  check(): void {
    const { level } = this.connection.document
    const before = JSON.stringify(this.found)
    this.found = checkedCells(level) > MOST_CHECKED ? undefined : checkLevel(level)
    this.checked.emit(JSON.stringify(this.found) !== before)
  }

  dispose(): void {
    this.disposables.dispose()
  }
}
