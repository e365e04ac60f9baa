export interface Turn {
  owner: string
  /** It has outrun a short turn, or is expected to. */
  long: boolean
}

const SHORT_PLACES = 2
const LONG_PLACES = 3

/**
 * Whose job runs next. Short and long jobs have places of their own, so a long one never delays a short one. Owners
 * take turns, and one that has a place never gets the last of its kind. Every other turn goes to the owner that came
 * last, so that nobody waits for all of a crowd that came before.
 */
export class Turns<Job extends Turn> {
  readonly running = new Set<Job>()
  /** By owner, in the order of their turns. */
  private readonly queues = new Map<string, Set<Job>>()
  /** The waiting jobs whose owners had no other, in the order that they came. */
  private readonly newcomers = new Set<Job>()
  private newestNext = false

  get waiting(): Job[] {
    return [...this.queues.values()].flatMap((queue) => [...queue])
  }

  add(job: Job): void {
    const known = this.queues.has(job.owner) || [...this.running].some(({ owner }) => owner === job.owner)
    if (!known) this.newcomers.add(job)
    this.queues.set(job.owner, (this.queues.get(job.owner) ?? new Set<Job>()).add(job))
  }

  hasPlace({ owner, long }: Turn): boolean {
    const alike = [...this.running].filter((job) => job.long === long)
    const keptForOthers = alike.some((job) => job.owner === owner) ? 1 : 0
    return alike.length + keptForOthers < (long ? LONG_PLACES : SHORT_PLACES)
  }

  next(): Job | undefined {
    const newest = this.newestNext ? [...this.newcomers].findLast((job) => this.hasPlace(job)) : undefined
    if (newest) return newest
    for (const queue of this.queues.values()) for (const job of queue) if (this.hasPlace(job)) return job
    return undefined
  }

  start(job: Job): void {
    this.remove(job)
    this.running.add(job)
    this.newestNext = !this.newestNext
  }

  /** Its owner's other jobs go to the back. */
  remove(job: Job): void {
    this.running.delete(job)
    this.newcomers.delete(job)
    const queue = this.queues.get(job.owner)
    queue?.delete(job)
    this.queues.delete(job.owner)
    if (queue?.size) this.queues.set(job.owner, queue)
  }
}
