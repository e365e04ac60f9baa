import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { createDocument } from '../document/level-document.ts'
import { openDocument } from '../document/stored.ts'
import { merge, type Fork, type Merged } from '../merging/merge.ts'
import type { Connection } from './connection.ts'

export const encodeFork = ({ base, seen, theirs }: Fork): Uint8Array =>
  encoding.encode((encoder) => {
    for (const level of [base, seen, theirs]) encoding.writeVarUint8Array(encoder, createDocument(level))
  })

/**
 * The server reads the files and finds the version that they came from. The merge is made here, against the map
 * as it is at this instant, so that it is this person's own undoable step.
 */
export async function compareFile(
  connection: Connection,
  files: FormData,
  lastBase = '',
): Promise<Merged & { apply: () => Promise<string> }> {
  const response = await connection.request(`/compare?last=${lastBase}`, { method: 'POST', body: files })
  const decoder = decoding.createDecoder(new Uint8Array(await response.arrayBuffer()))
  const next = () => openDocument(decoding.readVarUint8Array(decoder)).level
  const fork = { base: next(), seen: next(), theirs: next() }
  const merged = merge(connection.document.level, fork)
  /** Call it at once, or not at all. It resolves with the id of the base for the file's next push. */
  async function apply() {
    connection.checkpoint('push')
    connection.document.become(merged.level)
    await connection.saved()
    const body = createDocument(fork.theirs) as Uint8Array<ArrayBuffer>
    const kept = await connection.request('/bases', { method: 'POST', body })
    return ((await kept.json()) as { id: string }).id
  }
  return { ...merged, apply }
}
