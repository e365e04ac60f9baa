import type { IncomingMessage, Server } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocket, WebSocketServer } from 'ws'
import { CLOSE, PROTOCOL_VERSION, type Role } from '../../shared/connection/protocol.ts'
import { FIRST_FORMAT } from '../../shared/document/format.ts'
import { limits, pastLimit, type Limit } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'
import type { LiveDocument } from '../rooms/live-document.ts'
import { Peer, type Introduction } from '../rooms/peer.ts'
import type { Rooms } from '../rooms/rooms.ts'
import { SocketMemory } from '../rooms/socket-memory.ts'
import { roleOf } from './access.ts'

/** The room and role for a request, or the code to close with. */
async function admit(rooms: Rooms, id: string, query: URLSearchParams) {
  const key = query.get('key') ?? undefined
  if (Number(query.get('v') ?? PROTOCOL_VERSION) !== PROTOCOL_VERSION) return CLOSE.upgrade
  try {
    const record = await rooms.record(id)
    if (!record) return CLOSE.noRoom
    if (!roleOf(record, key)) return CLOSE.badKey
    if (record.deletedAt) return CLOSE.deleted
    const room = await rooms.open(id)
    // The link may have been replaced while the room loaded.
    const role = roleOf(room.record, key)
    return role ? { room, role } : CLOSE.badKey
  } catch (error) {
    if (error instanceof UserError)
      return error.detail.code === 'newerFormat' ? CLOSE.newerFormat : CLOSE.tryAgain
    rooms.services.log.error({ room: id, err: error }, 'A room could not be loaded')
    return CLOSE.tryAgain
  }
}

function introductionOf(query: URLSearchParams, role: Role): Introduction {
  const readsStatus = query.has('v')
  const newestFormat = Number(query.get('format')) || (readsStatus ? FIRST_FORMAT : Infinity)
  return { role, readsStatus, readsPieces: query.has('pieces'), newestFormat }
}

function attach(room: LiveDocument, peer: Peer, rooms: Rooms): void {
  const { sockets } = rooms.services.metrics
  sockets.inc()
  peer.socket.on('close', () => sockets.dec())
  room.join(peer)
}

/** Its sockets refuse a message past the limit as soon as its header arrives, and name the limit. */
function upgraderFor(limit: Limit) {
  const refusal = pastLimit(limit, Infinity).message
  class LimitedSocket extends WebSocket {
    override close(code?: number, reason?: string | Buffer): void {
      super.close(code, code === CLOSE.frameTooLarge ? refusal : reason)
    }
  }
  return new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: limits[limit],
    WebSocket: LimitedSocket,
  })
}

/** Serves `/sync/:id`. A browser cannot see why an upgrade failed, so a refusal is a close code. */
export function serveSockets(server: Server, rooms: Rooms): void {
  const editors = upgraderFor('messageBytes')
  const upgraders = { owner: editors, edit: editors, view: upgraderFor('viewerMessageBytes') }
  const refused = upgraderFor('presenceBytes')
  const memory = {
    incoming: new SocketMemory(2 * limits.messageBytes),
    outgoing: new SocketMemory(limits.roomBytes + limits.messageBytes),
  }
  async function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    stream.on('error', () => {})
    const [, id, query] = /^\/sync\/([\w-]+)\/?(?:\?(.*))?$/.exec(request.url ?? '') ?? []
    const params = new URLSearchParams(query)
    const entry = id ? await admit(rooms, id, params) : CLOSE.noRoom
    const upgrader = typeof entry === 'number' ? refused : upgraders[entry.role]
    upgrader.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => {})
      if (typeof entry === 'number') socket.close(entry)
      else if (entry.room.closed) socket.close(CLOSE.tryAgain)
      else attach(entry.room, new Peer(socket, stream, introductionOf(params, entry.role), memory), rooms)
    })
  }
  server.on('upgrade', (request, stream, head) => void upgrade(request, stream, head))
}
