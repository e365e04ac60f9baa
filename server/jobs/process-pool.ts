import { totalmem } from 'node:os'
import { limits } from '../../shared/level/limits.ts'
import { JobProcess } from './job-process.ts'

const IDLE_MILLISECONDS = 60_000
/** A busy process is mostly free again sooner than a new one could start. */
const GROW_MILLISECONDS = 100
/** One that has grown past this is ended after its job, so that its garbage counts against no other. */
const MOST_IDLE_BYTES = 400 * 2 ** 20

const machineBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity)
const ALL_JOBS_BYTES = Math.min(1.5 * limits.jobBytes, 0.75 * machineBytes)

interface Events {
  onIdle(): void
  onFailedStart(error: unknown): void
  /** All together hold too much memory, and this one the most. */
  onTooLarge(process: JobProcess): void
}

/** Starts processes as they are wanted, and ends all but one when they are not. */
export class ProcessPool {
  private readonly all = new Set<JobProcess>()
  private readonly idle = new Map<JobProcess, NodeJS.Timeout>()
  private growing: NodeJS.Timeout | undefined
  private starting = false
  private closed = false

  constructor(private readonly events: Events) {}

  /** The one that worked last, so that the others can time out. */
  take(): JobProcess | undefined {
    const process = [...this.idle.keys()].at(-1)
    if (process) this.wake(process)
    return process
  }

  giveBack(process: JobProcess): void {
    if (!process.reusable || process.bytes > MOST_IDLE_BYTES) {
      process.end()
      return this.keepOneReady()
    }
    const retire = () => {
      if (this.idle.size === 1) return
      this.wake(process)
      process.end()
    }
    this.idle.set(process, setTimeout(retire, IDLE_MILLISECONDS).unref())
  }

  /** Starts another shortly, if one is `stillWanted` by then. */
  grow(stillWanted: () => boolean): void {
    this.keepOneReady()
    this.growing ??= setTimeout(() => {
      this.growing = undefined
      if (stillWanted()) void this.start()
    }, GROW_MILLISECONDS)
  }

  keepOneReady(): void {
    if (![...this.all].some(({ reusable }) => reusable)) void this.start()
  }

  async close(): Promise<void> {
    this.closed = true
    clearTimeout(this.growing)
    for (const process of this.all) process.end()
    await Promise.all([...this.all].map(({ ended }) => ended))
  }

  private wake(process: JobProcess): void {
    clearTimeout(this.idle.get(process))
    this.idle.delete(process)
  }

  private async start(): Promise<void> {
    if (this.starting || this.closed) return
    this.starting = true
    try {
      const process = new JobProcess(() => this.checkMemory())
      this.all.add(process)
      void process.ended.then(() => {
        this.all.delete(process)
        this.wake(process)
      })
      await process.nextOutput()
      this.starting = false
      this.giveBack(process)
      this.events.onIdle()
    } catch (error) {
      this.starting = false
      this.events.onFailedStart(error)
    }
  }

  private checkMemory(): void {
    const living = [...this.all].filter(({ child }) => !child.killed)
    if (living.reduce((sum, { bytes }) => sum + bytes, 0) <= ALL_JOBS_BYTES) return
    this.events.onTooLarge(living.sort((a, b) => b.bytes - a.bytes)[0]!)
  }
}
