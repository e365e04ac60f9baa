import { monitorEventLoopDelay } from 'node:perf_hooks'
import { Counter, Gauge, Histogram, Registry } from 'prom-client'

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5]

export function makeMetrics() {
  const registry = new Registry()
  const about = (name: string, help: string) => ({ name: `tileroom_${name}`, help, registers: [registry] })
  const stalls = monitorEventLoopDelay({ resolution: 10 })
  stalls.enable()
  new Gauge({
    ...about(
      'longest_stall_seconds',
      'The longest that the relay went without a turn, since the last scrape',
    ),
    collect() {
      this.set(stalls.max / 1e9)
      stalls.reset()
    },
  })
  return {
    registry,
    rooms: new Gauge(about('rooms', 'Rooms in memory')),
    sockets: new Gauge(about('sockets', 'Open sockets')),
    relay: new Histogram({
      ...about('relay_delay_seconds', 'From the first message of a batch arriving to the batch being sent'),
      buckets: SECONDS,
    }),
    commit: new Histogram({ ...about('commit_seconds', 'One commit to the store'), buckets: SECONDS }),
    failedSaves: new Counter(about('failed_saves_total', 'Writes that the store refused. Each is retried')),
  }
}

export type Metrics = ReturnType<typeof makeMetrics>
