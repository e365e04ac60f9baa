import * as ws from 'ws'
import { PIECE_BYTES } from '../../shared/connection/pieces.ts'
import { MESSAGE } from '../../shared/connection/protocol.ts'
import { withVarints } from '../varint-prefix.ts'

const HEADER = { fin: true, opcode: 2, mask: false, readOnly: true, rsv1: false }
// `Sender.frame` is not in the documented interface of ws, so its version is pinned.
const { Sender } = ws as unknown as {
  Sender: { frame(data: Uint8Array, options: typeof HEADER): Uint8Array[] }
}

const isLong = ({ length }: Uint8Array) => length > PIECE_BYTES

const framed = (messages: Uint8Array[]): Buffer =>
  Buffer.concat(messages.flatMap((message) => Sender.frame(message, HEADER)))

function piecesOf(message: Uint8Array): Uint8Array[] {
  if (!isLong(message)) return [message]
  return Array.from({ length: Math.ceil(message.length / PIECE_BYTES) }, (_, i) =>
    withVarints([MESSAGE.piece, message.length], message.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES)),
  )
}

/** Messages as WebSocket frames, made once for any number of sockets. */
export class Frames {
  private wholeBytes: Buffer | undefined
  private piecesBytes: Buffer | undefined

  constructor(private readonly messages: Uint8Array[]) {}

  get whole(): Buffer {
    return (this.wholeBytes ??= framed(this.messages))
  }

  get inPieces(): Buffer {
    return (this.piecesBytes ??= this.messages.some(isLong)
      ? framed(this.messages.flatMap(piecesOf))
      : this.whole)
  }
}

export const frame = (...messages: Uint8Array[]): Frames => new Frames(messages)
