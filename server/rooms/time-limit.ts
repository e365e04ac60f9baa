import { createContext, Script } from 'node:vm'
import { limits, pastLimit } from '../../shared/level/limits.ts'

const context = createContext({})
const call = new Script('work()')

/**
 * Runs work that no count can bound, such as Yjs looking for a struct's place, and ends it at the limit.
 * Whatever it was changing must then be thrown away. It costs a thread, so it is not for every edit.
 */
export function withTimeLimit(work: () => void): void {
  context.work = work
  try {
    call.runInContext(context, { timeout: limits.updateStepMilliseconds, displayErrors: false })
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
    throw timedOut ? pastLimit('updateStepMilliseconds', Infinity) : error
  } finally {
    context.work = undefined
  }
}
