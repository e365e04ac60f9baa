import { availableParallelism } from 'node:os'
import { UserError, type Message } from '../../shared/messages/message.ts'
import type * as tasks from './tasks.ts'
import { workers } from './workers.ts'

type Tasks = typeof tasks

/** Work that must not hold up relaying. Small level files have a thread of their own, so no export delays them. */
export class Jobs {
  private readonly quick = workers('job-worker', {
    minThreads: 1,
    maxThreads: 1,
    concurrentTasksPerWorker: 1000,
  })
  private readonly heavy = workers('job-worker', {
    maxThreads: Math.max(2, Math.min(4, availableParallelism())),
    niceIncrement: 10,
  })

  /** Aborting `signal` ends the thread that runs it. */
  async run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    { quick = false, signal }: { quick?: boolean; signal?: AbortSignal } = {},
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const result = (await (quick ? this.quick : this.heavy).run({ task, input }, { signal })) as {
      output: never
      refusal?: Message
    }
    if (result.refusal) throw new UserError(result.refusal)
    return result.output
  }

  async close(): Promise<void> {
    await Promise.all([this.quick.destroy(), this.heavy.destroy()])
  }
}
