export interface Turn {
  owner: string
  /** It has outrun a short turn, or is expected to. */
  long: boolean
}

const SHORT_PLACES = 2
const LONG_PLACES = 3

/**
 * Whose job runs next. Short and long jobs have places of their own, so a long one never delays a short one. Owners
 * take turns, and one that has a place never gets the last of its kind.
 */
export class Turns<Job extends Turn> {
  readonly running = new Set<Job>()
  /** By owner, in the order of their turns. */
  private readonly queues = new Map<string, Set<Job>>()

  get waiting(): Job[] {
    return [...this.queues.values()].flatMap((queue) => [...queue])
  }

  add(job: Job): void {
    this.queues.set(job.owner, (this.queues.get(job.owner) ?? new Set<Job>()).add(job))
  }

  hasPlace({ owner, long }: Turn): boolean {
    const alike = [...this.running].filter((job) => job.long === long)
    const keptForOthers = alike.some((job) => job.owner === owner) ? 1 : 0
    return alike.length + keptForOthers < (long ? LONG_PLACES : SHORT_PLACES)
  }

  next(): Job | undefined {
    for (const queue of this.queues.values()) for (const job of queue) if (this.hasPlace(job)) return job
    return undefined
  }

  start(job: Job): void {
    this.remove(job)
    this.running.add(job)
  }

  /** Its owner's other jobs go to the back. */
  remove(job: Job): void {
    this.running.delete(job)
    const queue = this.queues.get(job.owner)
    queue?.delete(job)
    this.queues.delete(job.owner)
    if (queue?.size) this.queues.set(job.owner, queue)
  }
}
