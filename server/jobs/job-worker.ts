import { UserError } from '../../shared/messages/message.ts'
import { outOfMemory, watchOwnMemory } from './capped.ts'
import { receive, send } from './channel.ts'
import type { JobReply, JobRequest } from './job-process.ts'
import * as tasks from './tasks.ts'
import { isTooLarge } from './too-large.ts'

/** A refusal goes back as data, since an error loses its fields between processes. */
async function run({ task, input }: JobRequest): Promise<JobReply> {
  try {
    // oxlint-disable-next-line import/namespace -- the name's type is checked
    return { output: await tasks[task](input as never) }
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.detail }
    return isTooLarge(String(error)) ? { refusal: outOfMemory().detail } : { fault: error }
  }
}

async function serve(): Promise<void> {
  send(process.stdout, {})
  for await (const request of receive<JobRequest>(process.stdin)) send(process.stdout, await run(request))
  process.exit()
}

// Standard output is the channel.
console.log = console.info = console.error
// Ctrl-C and service managers signal the whole group, and a server that is stopping still has files to write.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})
watchOwnMemory()
void serve()
