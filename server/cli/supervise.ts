import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { getHeapStatistics } from 'node:v8'
import { messages } from '../../shared/messages/message.ts'
import { isTooLarge } from '../jobs/too-large.ts'

const { refuse } = messages({
  limit: {
    en: 'The limit is {megabytes} MB of memory for a command, and this needs more. NODE_OPTIONS=--max-old-space-size=MB raises it.',
    zh: '单条命令的内存上限是 {megabytes} MB，而这里需要更多。可用 NODE_OPTIONS=--max-old-space-size=MB 提高上限。',
  },
})

const READERS = new Set(['validate', 'convert', 'render', 'run', 'push'])
const LARGE_BYTES = 32 * 2 ** 20

function mayBeHuge(path: string): boolean {
  try {
    return statSync(path).size > (/\.(zip|xlsx)$/i.test(path) ? 0 : LARGE_BYTES)
  } catch {
    return false
  }
}

/** Small files are spared the time that a second process takes to start. */
export const needsSupervising = ([command = '', ...rest]: string[]): boolean =>
  !process.env.TILEROOM_SUPERVISED && READERS.has(command) && rest.some(mayBeHuge)

/** Runs this command again as a child, since a process that runs out of memory cannot say so itself. */
export async function supervise(): Promise<void> {
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: ['inherit', 'inherit', 'pipe'],
    env: { ...process.env, TILEROOM_SUPERVISED: '1' },
  })
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => child.kill(signal))
  let said = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (said += text))
  const [code] = (await once(child, 'close')) as [number | null]
  const crashed = code === null || code > 2
  if (crashed && isTooLarge(said))
    throw refuse('limit', { megabytes: Math.round(getHeapStatistics().heap_size_limit / 2 ** 20) })
  process.stderr.write(said)
  process.exitCode = code ?? 1
}
