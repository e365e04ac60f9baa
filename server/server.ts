import { once } from 'node:events'
import { accessSync, constants, readFileSync } from 'node:fs'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { resolve } from 'node:path'
import { createAdaptorServer } from '@hono/node-server'
import { makeFolder } from './files/folder.ts'
import { sha256 } from './hash.ts'
import { makeApp } from './http/app.ts'
import { serveSockets } from './http/sockets.ts'
import { Jobs } from './jobs/jobs.ts'
import { makeLog } from './log.ts'
import { causeOf, refuse } from './messages.ts'
import { makeMetrics } from './metrics.ts'
import { packagePath } from './package-path.ts'
import { Rooms } from './rooms/rooms.ts'
import { startUpkeep } from './rooms/upkeep.ts'
import type { Settings } from './settings.ts'
import type { Sql } from './storage/sql.ts'
import { Store } from './storage/store.ts'

/** How long a server that is stopping waits for a store that refuses its writes. */
const PATIENCE_MILLISECONDS = 20_000
/** How long it waits for the last level files and versions. A file that misses this catches up at the next start. */
const LAST_JOBS_MILLISECONDS = 8000

function enforceWritable(path: string): void {
  makeFolder(path)
  try {
    accessSync(path, constants.W_OK)
  } catch (error) {
    throw refuse('cannot-write', { path, cause: causeOf(error) })
  }
}

/** Serves the page, the API and the sockets on one port. It closes `sql` when it stops. */
export async function startServer(settings: Settings, sql: Sql) {
  const { port, host } = settings
  const store = await Store.open(sql)
  const [jobs, metrics, log] = [new Jobs(), makeMetrics(), makeLog(settings.logLevel)]
  const release = sha256(readFileSync(packagePath('dist', 'client', 'index.html'))).slice(0, 12)
  store.onCommit = (seconds) => metrics.commit.observe(seconds)
  const rooms = new Rooms(
    { store, jobs, log, metrics, release, levels: resolve(settings.levels) },
    settings.idleSeconds * 1000,
  )
  const app = makeApp(rooms, settings)
  // `hostname` stands in for the Host header, which a proxy's health check may leave out.
  const server = createAdaptorServer({
    fetch: app.fetch,
    hostname: 'localhost',
  }) as Server
  serveSockets(server, rooms)

  let stopUpkeep = () => {}

  /** Resolves with whether every edit was saved. */
  async function stop(): Promise<boolean> {
    let saved = true
    stopUpkeep()
    server.close()
    const giveUp = setTimeout(() => {
      saved = false
      rooms.abandon()
    }, PATIENCE_MILLISECONDS)
    const endJobs = setTimeout(() => void jobs.close(), LAST_JOBS_MILLISECONDS)
    await rooms.close()
    clearTimeout(endJobs)
    clearTimeout(giveUp)
    server.closeAllConnections()
    await jobs.close()
    await store.close()
    return saved
  }

  try {
    enforceWritable(settings.levels)
    stopUpkeep = await startUpkeep(rooms)
    await once(server.listen({ port, host, backlog: 4096 }), 'listening').catch(
      (error: NodeJS.ErrnoException) => {
        throw error.code === 'EADDRINUSE'
          ? refuse('port-taken', { port })
          : refuse('cannot-listen', { host, port, cause: causeOf(error) })
      },
    )
  } catch (error) {
    await stop()
    throw error
  }
  return {
    port: (server.address() as AddressInfo).port,
    hostKey: store.hostKey,
    routes: app.routes,
    log,
    stop,
  }
}
