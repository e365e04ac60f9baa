import type * as Y from 'yjs'
import type { Level } from '../level/level.ts'
import { LevelBuilder } from '../records/level-builder.ts'
import { Signal } from '../signal.ts'
import { DOCUMENT_FORMAT, formatOf } from './format.ts'
import { Grid, type ChangedChunks } from './grid.ts'
import { RecordStore } from './record-store.ts'

export interface Change {
  local: boolean
  /** Something other than cells changed, so `level` is a new object. */
  meta: boolean
  /** By layer, the keys of the chunks that may have changed. */
  chunks: ChangedChunks
}

/** The level that a Y.Doc holds, kept up to date. `LevelDocument` adds editing, and the server its upkeep. */
export class LiveLevel {
  protected readonly grid: Grid
  protected readonly records: RecordStore
  protected readonly builder: LevelBuilder
  private readonly changed = new Signal<Change>()

  constructor(readonly doc: Y.Doc) {
    let meta = false
    this.grid = new Grid(doc)
    this.records = new RecordStore(doc)
    this.builder = new LevelBuilder(this.records, this.grid)
    this.records.changed.on(() => (meta = true))
    doc.on('afterTransaction', ({ local }) => {
      const change = { local, meta, chunks: this.grid.takeChanges() }
      meta = false
      if (change.meta || change.chunks.size > 0) this.changed.emit(change)
    })
  }

  /** Its metadata is immutable, and shares what did not change with the one before. Its cells are live. */
  get level(): Level {
    return this.builder.level
  }

  /** The level, of which only the objects may be out of date. It never has to read them all. */
  get structure(): Level {
    return this.builder.structure
  }

  /** A newer Tileroom wrote this document, so it must be left as it is. */
  get newerFormat(): boolean {
    return formatOf(this.doc) > DOCUMENT_FORMAT
  }

  /** Called after each transaction that changed the level. Returns a function that stops it. */
  onChange(listener: (change: Change) => void): () => void {
    return this.changed.on(listener)
  }
}
