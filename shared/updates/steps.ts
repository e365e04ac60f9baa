/** Work that pauses now and then, so that a server can give other rooms a turn. */
export type Steps<Result = void> = Generator<void, Result, void>

/** About 50 ms of applying, and less of reading. */
export const ITEMS_A_STEP = 10_000

/** Does all of it now. */
export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}
