export interface Throttled {
  (): void
  /** Drops the run that is waiting, and all later calls. */
  stop: () => void
}

/** Runs `work` a while after the first of any number of calls. */
export function throttled(milliseconds: number, work: () => void): Throttled {
  let timer: ReturnType<typeof setTimeout> | undefined
  let stopped = false
  function request() {
    if (stopped) return
    timer ??= setTimeout(() => {
      timer = undefined
      work()
    }, milliseconds)
  }
  function stop() {
    stopped = true
    clearTimeout(timer)
  }
  return Object.assign(request, { stop })
}
