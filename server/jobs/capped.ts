import { spawn, type ChildProcess } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { Worker } from 'node:worker_threads'
import { limits, pastLimit } from '../../shared/level/limits.ts'
import { packagePath } from '../package-path.ts'
import { isTooLarge } from './too-large.ts'

export const outOfMemory = () => pastLimit('jobBytes', Infinity)

/** A built file, in a process whose memory is capped. A thread will not do: its fatal error ends the whole process. */
export class CappedProcess {
  readonly child: ChildProcess
  /** Resident, as last reported. */
  bytes = 0
  /** Resolves once it is gone, with an error that says why, for when that was not meant to happen. */
  readonly ended: Promise<Error>

  constructor(name: string, onMemory: () => void) {
    const heap = `--max-old-space-size=${limits.jobBytes / 2 ** 20}`
    const child = (this.child = spawn(process.execPath, [heap, packagePath('dist', 'node', `${name}.js`)], {
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      // Reading certificates doubles the time that Node takes to start, and a job uses no network.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      windowsHide: true,
    }))
    let lastWords = ''
    this.ended = new Promise((resolve) => {
      child.on('error', resolve).on('close', (code, signal) => {
        const fault = new Error(`A job's process ended with ${signal ?? code}. ${lastWords}`)
        resolve(this.bytes > limits.jobBytes || isTooLarge(lastWords) ? outOfMemory() : fault)
      })
    })
    if (child.pid === undefined) return
    child.stdin?.on('error', () => {})
    child.stderr?.on('data', (text: Buffer) => (lastWords = (lastWords + text.toString()).slice(-16_000)))
    createInterface(child.stdio[3] as Readable)
      .on('error', () => {})
      .on('line', (line) => {
        this.bytes = Number(line)
        onMemory()
      })
  }
}

/** The child's half of the cap. It also ends the process when its parent is gone. */
export function watchOwnMemory(): void {
  new Worker(packagePath('dist', 'node', 'watchdog-worker.js')).unref()
  // When Linux runs out of memory, it is to end this process and not the server.
  if (process.platform === 'linux') writeFile('/proc/self/oom_score_adj', '1000').catch(() => {})
}
