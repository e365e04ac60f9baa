import { setTimeout as sleep } from 'node:timers/promises'
import type { Handler } from 'hono'
import type { Services } from '../rooms/services.ts'

/** Long enough for a database to restart or fail over. Servers hold their rooms' edits meanwhile. */
export const OUTAGE_MILLISECONDS = 120_000
/** A database that has gone quiet must not make the proxy's check time out. */
const ANSWER_MILLISECONDS = 300

/**
 * `/healthz`. An outage of a shared store hits every server at once, and a proxy that dropped them all for it would
 * only disconnect everyone. So that counts against a server only once it has lasted.
 */
export function health(
  { store, log }: Pick<Services, 'store' | 'log'>,
  patience = OUTAGE_MILLISECONDS,
): Handler {
  let probing: Promise<void> | undefined
  let failing = false
  /** When the first check began that has had no good answer since. */
  let doubtSince: number | undefined

  async function probe(): Promise<void> {
    doubtSince ??= performance.now()
    try {
      await store.check()
      doubtSince = undefined
      failing = false
    } catch (error) {
      if (!failing) log.error({ err: error }, 'The store fails its check')
      failing = true
    }
  }

  return async (c) => {
    probing ??= probe().finally(() => (probing = undefined))
    // One failure of a shared store would not change the answer.
    if (failing || !store.shared) await Promise.race([probing, sleep(ANSWER_MILLISECONDS)])
    const lasted = doubtSince !== undefined && performance.now() - doubtSince >= patience
    const ok = !lasted && (store.shared || !failing)
    return c.json({ ok, ...(failing && { store: 'failing' }) }, ok ? 200 : 503)
  }
}
