import * as encoding from 'lib0/encoding'

/** One for all, since making an encoder costs more than relaying a cursor. */
const head = encoding.createEncoder()

/** A few variable-length integers, then some bytes. */
export function withVarints(numbers: number[], ...pieces: Uint8Array[]): Buffer {
  head.cpos = 0
  for (const number of numbers) encoding.writeVarUint(head, number)
  return Buffer.concat([head.cbuf.subarray(0, head.cpos), ...pieces])
}
