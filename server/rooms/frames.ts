import * as encoding from 'lib0/encoding'
import * as ws from 'ws'

const HEADER = { fin: true, opcode: 2, mask: false, readOnly: true, rsv1: false }
const { Sender } = ws as unknown as {
  Sender: { frame(data: Uint8Array, options: typeof HEADER): Uint8Array[] }
}

/** Messages as WebSocket frames, made once for any number of sockets. */
export const frame = (...messages: Uint8Array[]): Buffer =>
  Buffer.concat(messages.flatMap((message) => Sender.frame(message, HEADER)))

/** One for all, since making an encoder costs more than relaying a cursor. */
const head = encoding.createEncoder()

/** A few variable-length integers, then some bytes. */
export function joined(numbers: number[], ...pieces: Uint8Array[]): Buffer {
  head.cpos = 0
  for (const number of numbers) encoding.writeVarUint(head, number)
  return Buffer.concat([head.cbuf.subarray(0, head.cpos), ...pieces])
}
