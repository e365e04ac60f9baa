import * as Y from 'yjs'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { openUpdates } from '../updates/stored-updates.ts'
import { Chunk } from './chunk.ts'
import { FIRST_FORMAT, stampFormat } from './format.ts'
import { Grid } from './grid.ts'
import { LevelDocument } from './level-document.ts'
import { numbersFor } from '../level/numbers.ts'
import { allKinds, kinds, type Kind } from '../records/kinds/kinds.ts'
import type { LevelRecord } from '../records/record.ts'
import { recordsOfLevel } from '../records/level-records.ts'
import { RecordStore } from './record-store.ts'

/** A document from its stored updates. */
export const openDocument = (...updates: Uint8Array[]): LevelDocument =>
  new LevelDocument(openUpdates(updates).doc)

function withNumbers(records: LevelRecord[], least: Partial<Record<Kind, number>> = {}): LevelRecord[] {
  const numbersOf = (kind: Kind) => {
    const own = records.filter((record) => record.kind === kind)
    return numbersFor(
      own.map(({ id, fields }) => ({ id, number: 'number' in fields ? fields.number : undefined })),
      least[kind],
    ).numbers
  }
  const numbers = new Map(
    allKinds().flatMap((kind) => (kinds[kind].numbered ? [[kind, numbersOf(kind)] as const] : [])),
  )
  return records.map((record) => {
    const number = numbers.get(record.kind)?.get(record.id)
    return number === undefined ? record : { ...record, fields: { ...record.fields, number } }
  })
}

/** A new room's first update. Only the server makes one, once, so starting content never doubles. */
export function createDocument(level: Level): Uint8Array {
  const doc = new Y.Doc()
  const grid = new Grid(doc)
  const records = new RecordStore(doc)
  const writer = { stamp: 1, client: 0, revision: 0 }
  doc.transact(() => {
    stampFormat(doc, FIRST_FORMAT)
    for (const record of withNumbers([...recordsOfLevel(level)], level.nextNumbers)) records.put(record)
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
