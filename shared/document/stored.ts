import * as Y from 'yjs'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { openUpdates } from '../updates/stored-updates.ts'
import { Chunk } from './chunk.ts'
import { FIRST_FORMAT, stampFormat } from './format.ts'
import { Grid } from './grid.ts'
import { LevelDocument } from './level-document.ts'
import type { Numbered } from './outline.ts'
import { partsOfLevel } from './parts.ts'
import { Records, type Part } from './records.ts'

/** A document from its stored updates. */
export const openDocument = (...updates: Uint8Array[]): LevelDocument =>
  new LevelDocument(openUpdates(updates).doc)

/** A new room's first update. Only the server makes one, once, so starting content never doubles. */
export function createDocument(level: Level): Uint8Array {
  const doc = new Y.Doc()
  const grid = new Grid(doc)
  const records = new Records(doc)
  const writer = { stamp: 1, client: 0, revision: 0 }
  const parts = [...partsOfLevel(level)]
  doc.transact(() => {
    stampFormat(doc, FIRST_FORMAT)
    const next = { layer: 1, object: 1, ...level.nextNumbers }
    const numbered = parts.filter((part): part is Part<Numbered> => part.kind in next)
    for (const { kind, fields } of numbered) next[kind] = Math.max(next[kind], (fields.number ?? 0) + 1)
    for (const part of numbered)
      part.fields = { ...part.fields, number: part.fields.number ?? next[part.kind]++ }
    for (const part of parts) records.put(part)
    grid.store(paintedChunks())
  })
  return Y.encodeStateAsUpdate(doc)

  function* paintedChunks() {
    for (const { id: layer } of cellLayers(level)) {
      for (const key of level.cells.keys(layer)) {
        const values = level.cells.chunk(layer, key)
        if (values?.some(Boolean)) yield { layer, key, chunk: Chunk.of(values, writer) }
      }
    }
  }
}
