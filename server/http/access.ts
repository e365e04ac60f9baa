import { timingSafeEqual } from 'node:crypto'
import { isIP } from 'node:net'
import type { HttpBindings } from '@hono/node-server'
import type { Context, MiddlewareHandler } from 'hono'
import type { Role } from '../../shared/connection/protocol.ts'
import { sha256 } from '../hash.ts'
import { refuse } from '../messages.ts'
import type { Rooms } from '../rooms/rooms.ts'
import type { RoomRecord } from '../storage/store.ts'

const digest = (text: string) => Buffer.from(sha256(text))

export const sameSecret = (given: string | undefined, secret: string): boolean =>
  timingSafeEqual(digest(given ?? ''), digest(secret))

export const roleOf = ({ keys }: RoomRecord, key: string | undefined): Role | undefined =>
  (['owner', 'edit', 'view'] as const).find((role) => sameSecret(key, keys[role]))

/** Only reading routes take a key in the query. */
export const keyOf = ({ req }: Context): string | undefined =>
  /^Bearer\s+(\S+)$/i.exec(req.header('Authorization') ?? '')?.[1] ??
  (['GET', 'HEAD'].includes(req.method) ? req.query('key') : undefined)

/**
 * A proxy picks a room's server from the path as it was sent, while the router decodes it and resolves its dots. Where
 * those differ the request may be at the wrong server, and loading the room there would take it from the right one.
 */
export const plainRoomPath: MiddlewareHandler<{ Bindings: HttpBindings }> = (c, next) => {
  const sent = /^(?:https?:\/\/[^/\\?#]+)?\/api\/rooms\/([\w-]+)(?:[/?]|$)/.exec(c.env.incoming.url ?? '')
  if (sent?.[1] !== c.req.param('id')) throw refuse('no-room')
  return next()
}

export async function admit(rooms: Rooms, id: string, key: string | undefined, least: Role) {
  const record = await rooms.record(id)
  if (!record || record.deletedAt) throw refuse('no-room')
  const role = roleOf(record, key)
  if (!role) throw refuse('bad-key')
  if (least === 'owner' && role !== 'owner') throw refuse('need-owner')
  if (least === 'edit' && role === 'view') throw refuse('need-edit')
  return { id, record, role }
}

/** Nobody can register such a name, so no other site can make one point at this machine. */
const isPrivateName = (host: string) =>
  isIP(host.replace(/^\[|\]$/g, '')) !== 0 ||
  !host.includes('.') ||
  /\.(localhost|local|lan|home|internal|test|home\.arpa)$/.test(host)

/** Browsers name the page that a request comes from. Other programs name none, and are let in. */
export function enforceOwnPage({ req }: Context, publicUrl: string | undefined): void {
  const origin = req.header('Origin')
  if (origin === undefined || origin === publicUrl) return
  const from = URL.canParse(origin) ? new URL(origin) : undefined
  if (!from || from.host !== req.header('Host') || !isPrivateName(from.hostname))
    throw refuse('other-site', { origin })
}
