import type { IncomingMessage, Server } from 'node:http'
import type { Duplex } from 'node:stream'
import { WebSocketServer, type WebSocket } from 'ws'
import { CLOSE, PROTOCOL_VERSION, type Role } from '../../shared/connection/protocol.ts'
import { FIRST_FORMAT } from '../../shared/document/format.ts'
import { limits } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'
import { Peer, type Introduction } from '../rooms/peer.ts'
import type { Room } from '../rooms/room.ts'
import type { Rooms } from '../rooms/rooms.ts'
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
    return !role ? CLOSE.badKey : room.relay.peers.size >= limits.connections ? CLOSE.full : { room, role }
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
  return { role, readsStatus, newestFormat }
}

function attach(room: Room, peer: Peer, rooms: Rooms): void {
  const { sockets } = rooms.services.metrics
  sockets.inc()
  peer.socket.on('message', (data, binary) =>
    binary ? room.relay.receive(peer, data as Buffer) : peer.close(CLOSE.malformed),
  )
  peer.socket.on('pong', () => peer.spend(1))
  peer.socket.on('close', () => {
    sockets.dec()
    room.leave(peer)
  })
  room.join(peer)
}

/** Serves `/sync/:id`. A browser cannot see why an upgrade failed, so a refusal is a close code. */
export function serveSockets(server: Server, rooms: Rooms): void {
  const upgrader = (maxPayload: number) =>
    new WebSocketServer({ noServer: true, clientTracking: false, maxPayload })
  const [admitted, refused] = [upgrader(limits.messageBytes), upgrader(1024 * 1024)]
  async function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    stream.on('error', () => {})
    const [, id, query] = /^\/sync\/([\w-]+)\/?(?:\?(.*))?$/.exec(request.url ?? '') ?? []
    const params = new URLSearchParams(query)
    const entry = id ? await admit(rooms, id, params) : CLOSE.noRoom
    ;(typeof entry === 'number' ? refused : admitted).handleUpgrade(
      request,
      stream,
      head,
      (socket: WebSocket) => {
        socket.on('error', () => {})
        if (typeof entry === 'number') socket.close(entry)
        else if (entry.room.closed) socket.close(CLOSE.tryAgain)
        else attach(entry.room, new Peer(socket, stream, introductionOf(params, entry.role)), rooms)
      },
    )
  }
  server.on('upgrade', (request, stream, head) => void upgrade(request, stream, head))
}
