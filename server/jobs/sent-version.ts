import { formatOf } from '../../shared/document/format.ts'
import { openDocument } from '../../shared/document/stored.ts'
import { unpackUpdates } from '../../shared/history/held-version.ts'
import { refuse } from '../../shared/history/messages.ts'
import { makeLevel, type Level } from '../../shared/level/level.ts'
import { pagesOf } from '../storage/pages.ts'

// Yjs is pinned to one version, since this file reads its private list of pending updates.

function readLevel(body: Uint8Array): Level | undefined {
  try {
    const document = openDocument(...unpackUpdates(body))
    const { doc } = document
    const whole = formatOf(doc) > 0 && !doc.store.pendingStructs
    return whole && !document.newerFormat ? document.level : undefined
  } catch {
    return undefined
  }
}

/** The pages of a version that a client made. */
export function sentVersion({ body, stored }: { body: Uint8Array; stored: string[] }) {
  const level = readLevel(body)
  if (!level) throw refuse('bad-version')
  return pagesOf(makeLevel(level), stored)
}
