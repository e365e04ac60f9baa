import * as encoding from 'lib0/encoding'
import type { Problem } from '../level/problem.ts'
import type { Message } from '../messages/message.ts'

/**
 * Sent as `v` in the socket's query, beside `format`, the newest document format that the client reads. A client that
 * sends `v` alone reads the first format. One that sends neither, such as a stock provider, is given any document.
 */
export const PROTOCOL_VERSION = 1

/** A frame's first number. The first four are y-websocket's; ours go only to clients that sent `v`. */
export const MESSAGE = {
  sync: 0,
  awareness: 1,
  denied: 2,
  queryAwareness: 3,
  /** A client's counter. The server sends it back once all that came before it is on disk. */
  saved: 100,
  /** A `RoomStatus` as JSON, from the server: before its Step 2, and whenever it changes. */
  status: 101,
  /** From an editor: keep a version of the map as it is now, because of what comes next. */
  checkpoint: 102,
  /** A part of a long message from the server, for a client that sent `pieces`. */
  piece: 103,
  /** For the same clients, ahead of `CLOSE.tooLarge`: a `Message` as JSON, which names the limit. */
  refusal: 104,
} as const

/** After a code from 4400 to 4499 a client stops for good. After any other it reconnects. */
export const CLOSE = {
  malformed: 4400,
  badKey: 4401,
  revoked: 4403,
  noRoom: 4404,
  newerFormat: 4409,
  deleted: 4410,
  tooLarge: 4413,
  upgrade: 4426,
  full: 4429,
  /** How a socket itself refuses a message. It too is final, since sending it again would loop for ever. */
  frameTooLarge: 1009,
  restarting: 1012,
  /**
   * The room could not be loaded, has moved to another server, or this socket fell behind. With a `Checkpoint` as the
   * reason, neither that nor any edit after it was taken.
   */
  tryAgain: 1013,
} as const

export type Role = 'owner' | 'edit' | 'view'

export const CHECKPOINTS = ['restore', 'clear', 'resize', 'push', 'script', 'delete', 'merge'] as const
export type Checkpoint = (typeof CHECKPOINTS)[number]

export interface Version {
  id: string
  /** Empty unless someone named it. */
  name: string
  createdAt: string
  reason: Checkpoint | 'created' | 'auto' | 'named'
  /** Who edited since the version before. */
  authors: string[]
}

export type Keys = Record<Role, string>

export interface RoomStatus {
  role: Role
  /** Changes when the server is upgraded, so that an open page can offer to reload. */
  release: string
  /** The store is refusing writes. Edits are held and tried again. */
  failing: boolean
  /** The level file. `stale` means that it is older than the map, because the map is invalid. */
  file: { name?: string; stale: boolean; error?: Message }
  problems: Problem[]
}

export const encodeSaved = (counter: number): Uint8Array =>
  encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, MESSAGE.saved)
    encoding.writeVarUint(encoder, counter)
  })

export const encodeText = (type: number, text: string): Uint8Array =>
  encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, type)
    encoding.writeVarString(encoder, text)
  })
