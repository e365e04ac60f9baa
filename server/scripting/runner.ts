import pLimit from 'p-limit'
import { GRACE_MILLISECONDS, millisecondsFor, timedOut } from '../../shared/scripting/deadline.ts'
import type { ScriptResult, ScriptRunner } from '../../shared/scripting/script.ts'
import { workers } from '../workers.ts'

const THREADS = 3
const threads = workers('script-worker', { maxThreads: THREADS, env: {} })
/** A script's time starts when a thread is free for it. */
const inTurn = pLimit(THREADS)

export const runScript: ScriptRunner = (request) =>
  inTurn(async () => {
    const signal = AbortSignal.timeout(millisecondsFor(request) + GRACE_MILLISECONDS)
    try {
      return (await threads.run(request, { signal })) as ScriptResult
    } catch (error) {
      if (signal.aborted) return timedOut(request)
      throw error
    }
  })
