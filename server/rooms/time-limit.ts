import { createContext, Script } from 'node:vm'
import { limits, pastLimit } from '../../shared/level/limits.ts'

const context = createContext({})
const call = new Script('work()')

/** The limit passed while the machine was busy with other things, so the same work may succeed later. */
export class Overloaded extends Error {}

/**
 * Runs work that no count can bound, such as Yjs looking for a struct's place, and ends it at the limit.
 * Whatever it was changing must then be thrown away. It costs a thread, so it is not for every edit.
 */
export function withTimeLimit(work: () => void): void {
  const before = process.cpuUsage()
  context.work = work
  try {
    call.runInContext(context, { timeout: limits.updateStepMilliseconds, displayErrors: false })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    const refusal = pastLimit('updateStepMilliseconds', Infinity)
    const workedMilliseconds = process.cpuUsage(before).user / 1000
    throw workedMilliseconds < limits.updateStepMilliseconds / 2 ? new Overloaded(refusal.message) : refusal
  } finally {
    context.work = undefined
  }
}
