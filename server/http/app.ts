import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { secureHeaders } from 'hono/secure-headers'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import { UserError } from '../../shared/messages/message.ts'
import { refuse, say } from '../messages.ts'
import { packagePath } from '../package-path.ts'
import type { Rooms } from '../rooms/rooms.ts'
import type { Settings } from '../settings.ts'
import { StoreFailure } from '../storage/sql.ts'
import { plainRoomPath } from './access.ts'
import { exportRoutes } from './export-routes.ts'
import { health } from './health.ts'
import { historyRoutes } from './history-routes.ts'
import { homeRoutes } from './home-routes.ts'
import { hostOnly, hostRoutes } from './host-routes.ts'
import { mergeRoutes } from './merge-routes.ts'
import { roomRoutes } from './room-routes.ts'
import { countTraffic, inTurnByLink } from './traffic.ts'

const STATUS: Record<string, ContentfulStatusCode> = {
  'bad-key': 401,
  'need-host': 401,
  'need-token': 401,
  'need-edit': 403,
  'need-owner': 403,
  'other-site': 403,
  'no-room': 404,
  'not-found': 404,
  newerFormat: 409,
  limit: 413,
  busy: 503,
  'no-memory': 503,
}

const SELF = ["'self'"]
const NONE = ["'none'"]

export function makeApp(rooms: Rooms, settings: Settings): Hono {
  const { store, metrics, log } = rooms.services
  const root = packagePath('dist', 'client')
  const app = new Hono()

  app.use(
    secureHeaders({
      contentSecurityPolicy: {
        defaultSrc: NONE,
        scriptSrc: [...SELF, "'wasm-unsafe-eval'"],
        styleSrc: SELF,
        imgSrc: [...SELF, 'blob:'],
        connectSrc: SELF,
        workerSrc: SELF,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
      // These three are for the TLS proxy to set. On plain http they only fill the console.
      strictTransportSecurity: false,
      crossOriginOpenerPolicy: false,
      originAgentCluster: false,
      crossOriginResourcePolicy: false,
    }),
  )
  app.use(async (c, next) => {
    const started = performance.now()
    await next()
    if (!c.res.headers.has('Cache-Control'))
      c.res.headers.set(
        'Cache-Control',
        c.req.path.startsWith('/assets/') && c.res.ok ? 'max-age=31536000, immutable' : 'no-store',
      )
    // The route's pattern, and never the address: a query can hold a key.
    log.debug(
      {
        method: c.req.method,
        route: c.req.routePath,
        status: c.res.status,
        ms: Math.round(performance.now() - started),
      },
      'request',
    )
  })

  app.get('/healthz', health(rooms.services))
  app.get('/metrics', hostOnly(store.hostKey), async (c) => c.text(await metrics.registry.metrics()))
  app.use('/api/*', countTraffic(settings.trustProxy))
  app.use('/api/rooms/:id/*', plainRoomPath)
  app.use('/api/rooms/:id/:route/*', inTurnByLink)
  app.route('/api/host', hostRoutes(rooms))
  app.route('/api', homeRoutes(rooms, settings))
  for (const routes of [roomRoutes, exportRoutes, historyRoutes, mergeRoutes])
    app.route('/api/rooms/:id', routes(rooms))
  app.get('/assets/*', compress(), serveStatic({ root }))
  app.on('GET', ['/', '/r/:id', '/r/:id/'], serveStatic({ root, path: 'index.html' }))

  app.notFound((c) => c.json({ error: refuse('not-found').detail }, 404))
  app.onError((error, c) => {
    if (error instanceof UserError) return c.json({ error: error.detail }, STATUS[error.detail.code] ?? 400)
    if (!c.req.raw.signal.aborted) log.error({ err: error, route: c.req.routePath }, 'A request failed')
    if (error instanceof StoreFailure) return c.json({ error: say('store-refused') }, 503)
    return c.json({ error: say('server-fault') }, 500)
  })
  return app
}
