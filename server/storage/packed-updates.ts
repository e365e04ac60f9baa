import * as decoding from 'lib0/decoding'
import { withVarints } from '../varint-prefix.ts'
import type { Row } from './sql.ts'

/** One row holds several updates, each after its length. */
export const pack = (updates: Uint8Array[]): Buffer =>
  Buffer.concat(updates.flatMap((update) => [withVarints([update.length]), update]))

export function unpack(rows: Row[]): Uint8Array[] {
  const updates: Uint8Array[] = []
  for (const { data } of rows) {
    const decoder = decoding.createDecoder(data as Uint8Array)
    while (decoding.hasContent(decoder)) updates.push(decoding.readVarUint8Array(decoder))
  }
  return updates
}
