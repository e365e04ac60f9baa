import { setImmediate } from 'node:timers/promises'
import type { Steps } from '../../shared/updates/steps.ts'

/** Copying or reading this many bytes is long enough to be a step of its own. */
export const BYTES_A_TURN = 128 * 1024

/** Lets every other room read its sockets. One `setImmediate` would not: it runs ahead of the next read. */
export async function nextTurn(): Promise<void> {
  await setImmediate()
  await setImmediate()
}

/** Does work with a turn for other rooms between its steps. Undefined if it may not go on. */
export async function finishInTurns<Result>(
  steps: Steps<Result>,
  mayGoOn: () => boolean,
): Promise<Result | undefined> {
  while (mayGoOn()) {
    const step = steps.next()
    if (step.done) return step.value
    await nextTurn()
  }
  return undefined
}
