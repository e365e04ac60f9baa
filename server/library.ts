import { WebSocket } from 'ws'
import { openRoom, type Room } from '../shared/connection/room.ts'
import { limits } from '../shared/level/limits.ts'

/** A whole room arrives as one message, which may be past the default limit of `ws`. */
class RoomSocket extends WebSocket {
  constructor(url: string) {
    super(url, { maxPayload: limits.importBytes })
  }
}

/** Joins a room by its link. It resolves once the map has arrived, and rejects with the reason if it cannot. */
export const joinRoom = (link: string): Promise<Room> =>
  openRoom(link, { WebSocket: RoomSocket as unknown as typeof globalThis.WebSocket })

export type { Room }
export type { RoomDocument as LevelDocument } from '../shared/connection/room.ts'
export type { Change } from '../shared/document/live-level.ts'
export { chunkRect, readRect, type CellEdit } from '../shared/level/cells.ts'
export { makeLayer, type Layer } from '../shared/level/layer.ts'
export type { Level } from '../shared/level/level.ts'
export { makeObject, type LevelObject } from '../shared/level/object.ts'
export { FLIP_DIAGONAL, FLIP_X, FLIP_Y, slotOf, tileCell, tileIdOf } from '../shared/level/tile-cell.ts'
export { UserError } from '../shared/messages/message.ts'
