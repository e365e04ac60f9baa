import { merge, type Merged } from '../merging/merge.ts'
import type { Connection } from './connection.ts'
import { decodeFork } from './fork.ts'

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
  const { fork, theirs } = decodeFork(new Uint8Array(await response.arrayBuffer()))
  const merged = merge(connection.document.level, fork)
  /** Call it at once, or not at all. It resolves with the id of the base for the file's next push. */
  async function apply() {
    connection.checkpoint('push')
    connection.document.changeTo(merged.level)
    await connection.saved()
    const body = theirs as Uint8Array<ArrayBuffer>
    const kept = await connection.request('/bases', { method: 'POST', body })
    return ((await kept.json()) as { id: string }).id
  }
  return { ...merged, apply }
}
