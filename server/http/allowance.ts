import { enforce, type Limit } from '../../shared/level/limits.ts'

/** How much each client may have of a limit in each span of time. */
export class Allowance {
  private readonly spent = new Map<string, number>()
  private span = 0

  constructor(
    private readonly limit: Limit,
    private readonly milliseconds: number,
  ) {}

  /** What is refused is not counted. */
  spend(client: string, amount: number): void {
    const span = Math.floor(performance.now() / this.milliseconds)
    if (span !== this.span) this.spent.clear()
    this.span = span
    const total = (this.spent.get(client) ?? 0) + amount
    enforce(this.limit, total)
    this.spent.set(client, total)
  }
}
