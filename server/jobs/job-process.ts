import { readdirSync } from 'node:fs'
import { constants, setPriority } from 'node:os'
import { UserError, type Message } from '../../shared/messages/message.ts'
import { CappedProcess } from './capped.ts'
import { receive, send } from './channel.ts'
import type * as tasks from './tasks.ts'

export interface JobRequest {
  task: keyof typeof tasks
  input: unknown
}

export interface JobReply {
  output?: unknown
  refusal?: Message
  fault?: unknown
}

/** Runs one job at a time. Its first reply, to nothing, says that it has loaded. */
export class JobProcess extends CappedProcess {
  private readonly replies = receive<JobReply>(this.child.stdout!)
  /** It can take another job. */
  reusable = true

  constructor(onMemory: () => void) {
    super('job-worker', onMemory)
  }

  async nextOutput(): Promise<unknown> {
    const next = await this.replies.next().catch(() => undefined)
    if (!next || next.done) {
      this.reusable = false
      throw await this.ended
    }
    const { output, refusal, fault } = next.value
    if (refusal) throw new UserError(refusal)
    if (fault) throw fault
    return output
  }

  async run(request: JobRequest): Promise<unknown> {
    send(this.child.stdin!, request)
    return this.nextOutput()
  }

  /** For good, since only an administrator can raise a priority again. */
  lowerPriority(): void {
    this.reusable = false
    try {
      // On Linux each thread has a priority of its own.
      const ids =
        process.platform === 'linux' ? readdirSync(`/proc/${this.child.pid}/task`) : [this.child.pid]
      for (const id of ids) setPriority(Number(id), constants.priority.PRIORITY_BELOW_NORMAL)
    } catch {
      // Some sandboxes forbid it, and the job is none the worse.
    }
  }

  end(): void {
    this.reusable = false
    this.child.kill('SIGKILL')
    this.child.stdout?.destroy()
  }
}
