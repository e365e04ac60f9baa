import type { Logger } from 'pino'

/** Does some upkeep at intervals, never twice at once. Of failures in a row, only the first is logged. */
export function repeat(milliseconds: number, log: Logger, work: () => unknown) {
  let [running, failing] = [false, false]
  async function now(): Promise<void> {
    if (running) return
    running = true
    try {
      await work()
      failing = false
    } catch (error) {
      if (!failing) log.warn({ err: error }, 'Upkeep failed')
      failing = true
    }
    running = false
  }
  const timer = setInterval(() => void now(), milliseconds)
  return { now, stop: () => clearInterval(timer) }
}
