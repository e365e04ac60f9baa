import * as ws from 'ws'

const HEADER = { fin: true, opcode: 2, mask: false, readOnly: true, rsv1: false }
const { Sender } = ws as unknown as {
  Sender: { frame(data: Uint8Array, options: typeof HEADER): Uint8Array[] }
}

/** Messages as WebSocket frames, made once for any number of sockets. */
export const frame = (...messages: Uint8Array[]): Buffer =>
  Buffer.concat(messages.flatMap((message) => Sender.frame(message, HEADER)))
