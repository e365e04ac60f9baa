import { limits, pastLimit } from '../../shared/level/limits.ts'
import type { JobProcess, JobRequest } from './job-process.ts'
import { refuse, refuseStopping } from './messages.ts'
import { ProcessPool } from './process-pool.ts'
import type * as tasks from './tasks.ts'
import { Turns, type Turn } from './turns.ts'

type Tasks = typeof tasks

const SHORT_MILLISECONDS = 1000
const MOST_REMEMBERED = 10_000

export interface JobOptions {
  /** The room that the job is for, or else the address that asked. Owners take turns. */
  owner?: string
  /** Gives the job up. */
  signal?: AbortSignal
}

interface Job extends Turn {
  request: JobRequest
  signal: AbortSignal | undefined
  process?: JobProcess
  timer?: NodeJS.Timeout
  resolve(output: unknown): void
  reject(error: unknown): void
}

const kindOf = ({ owner, request }: Pick<Job, 'owner' | 'request'>) => `${request.task} ${owner}`

/**
 * Work that must not hold up relaying, each job in a capped process. A job starts as a short one. If it outruns that,
 * it goes on as a long one or, with no place free, starts again later: so a task must be safe to run twice.
 */
export class Jobs {
  private readonly turns = new Turns<Job>()
  /** The kinds of job that were long last time. */
  private readonly slow = new Set<string>()
  private closed = false
  private readonly pool = new ProcessPool({
    onIdle: () => this.dispatch(),
    onFailedStart: (error) => this.turns.waiting.forEach((job) => this.fail(job, error)),
    onTooLarge: (process) => {
      for (const job of this.turns.running) if (job.process === process) this.fail(job, refuse('busy'))
    },
  })

  constructor() {
    this.pool.keepOneReady()
  }

  /** One that passes the limit on memory or time is refused with that limit. */
  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    { owner = '', signal }: JobOptions = {},
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    if (this.closed) throw refuseStopping('busy')
    signal?.throwIfAborted()
    const request = { task, input }
    let giveUp = () => {}
    const output = new Promise((resolve, reject) => {
      const long = this.slow.has(kindOf({ owner, request }))
      const job: Job = { request, owner, long, signal, resolve, reject }
      // A short job finishes sooner than its process could be replaced.
      giveUp = () => {
        if (job.long || !job.process) this.fail(job, signal?.reason)
      }
      signal?.addEventListener('abort', giveUp)
      this.turns.add(job)
      this.dispatch()
    })
    return (await output.finally(() => signal?.removeEventListener('abort', giveUp))) as never
  }

  /** Refuses whatever has not finished. */
  async close(): Promise<void> {
    this.closed = true
    const ended = this.pool.close()
    for (const job of [...this.turns.waiting, ...this.turns.running]) this.fail(job, refuseStopping('busy'))
    await ended
  }

  private dispatch(): void {
    for (let job; !this.closed && (job = this.turns.next());) {
      const process = this.pool.take()
      if (!process) return this.pool.grow(() => this.turns.next() !== undefined)
      void this.start(job, process)
    }
  }

  private async start(job: Job, process: JobProcess): Promise<void> {
    const startedAt = performance.now()
    this.turns.start(job)
    job.process = process
    if (job.long) this.runLong(job)
    else job.timer = setTimeout(() => this.outrun(job), SHORT_MILLISECONDS)
    const [outcome] = await Promise.allSettled([process.run(job.request)])
    if (job.process !== process) return
    if (performance.now() - startedAt < SHORT_MILLISECONDS) this.slow.delete(kindOf(job))
    if (outcome.status === 'fulfilled') job.resolve(outcome.value)
    else job.reject(outcome.reason)
    this.release(job)
    this.dispatch()
  }

  private outrun(job: Job): void {
    if (this.slow.size >= MOST_REMEMBERED) this.slow.clear()
    this.slow.add(kindOf(job))
    if (job.signal?.aborted) return this.fail(job, job.signal.reason)
    if (this.turns.hasPlace({ ...job, long: true })) this.runLong(job)
    else {
      job.process?.end()
      this.release(job)
      this.turns.add(job)
    }
    job.long = true
    this.dispatch()
  }

  private runLong(job: Job): void {
    job.process?.lowerPriority()
    job.timer = setTimeout(
      () => this.fail(job, pastLimit('jobMilliseconds', Infinity)),
      limits.jobMilliseconds,
    )
    this.pool.keepOneReady()
  }

  private fail(job: Job, error: unknown): void {
    job.reject(error)
    job.process?.end()
    this.release(job)
    this.dispatch()
  }

  private release(job: Job): void {
    clearTimeout(job.timer)
    this.turns.remove(job)
    if (job.process) this.pool.giveBack(job.process)
    job.process = undefined
  }
}
