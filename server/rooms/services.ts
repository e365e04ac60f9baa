import type { Logger } from 'pino'
import type { Jobs } from '../jobs/jobs.ts'
import type { Metrics } from '../metrics.ts'
import type { Store } from '../storage/store.ts'

/** What every room of one server shares. */
export interface Services {
  store: Store
  jobs: Jobs
  log: Logger
  metrics: Metrics
  /** The folder of level files. */
  levels: string
  release: string
}
