import * as Y from 'yjs'
import { LevelDocument } from './level-document.ts'

/** A document from its stored updates. */
export function openDocument(...updates: Uint8Array[]): LevelDocument {
  const doc = new Y.Doc()
  doc.transact(() => {
    for (const update of updates) Y.applyUpdate(doc, update)
  })
  return new LevelDocument(doc)
}
