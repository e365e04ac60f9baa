import * as Y from 'yjs'
import { CHUNK_CELLS, type Cells, sameChunk } from '../level/cells.ts'
import { enforce } from '../level/limits.ts'
import { Signal } from '../signal.ts'
import { Chunk } from './chunk.ts'
import { decodeEntry, encodeEntry, type Entry, type Section } from './entry.ts'
import type { Writer } from './writer.ts'

// Yjs is pinned to one version, since this file reads its private store of items.

/** A larger edit is cut into several patches, so that a fold can take it a little at a time. */
const PATCH_SECTIONS = 16
/** About 100 MB. Past it the oldest are dropped, and decoded again when they are next read. */
const MOST_DECODED = 16_384
/** The server reads chunks only to fold them, and each one that it keeps makes the next large edit slower. */
const MOST_KEPT_FOLDED = 256

/** Everything that is said about one chunk position of one layer. */
export interface Position {
  layer: string
  key: number
  sections: Map<Section, Entry>
  chunk?: Chunk
}

export type ChangedChunks = Map<string, Set<number>>

/**
 * The cells of a document. Each client appends patches to its own Y.Array, its lane; the server folds them
 * into chunks. A cell is the highest writer's value among all entries, so their order never matters.
 */
export class Grid implements Cells {
  highestStamp = 0
  /** Chunk positions in all layers. */
  size = 0
  readonly patching = new Signal<{ layer: string; keys: number[] }>()
  private readonly lanes: Y.Map<unknown>
  private readonly chunks: Y.Array<unknown>
  private readonly entries = new Map<Y.Item, Entry>()
  private readonly items = new Map<Entry, Y.Item>()
  /** Patches, and chunks that share their position with another. */
  readonly unfolded = new Set<Entry>()
  private readonly layers = new Map<string, Map<number, Position>>()
  private readonly decoded = new Set<Position>()
  private changed: ChangedChunks = new Map()

  constructor(private readonly doc: Y.Doc) {
    this.lanes = doc.getMap('lanes')
    this.chunks = doc.getArray('chunks')
    for (const structs of doc.store.clients.values()) for (const struct of structs) this.admit(struct)
    this.changed = new Map()
    doc.on('beforeObserverCalls', (transaction) => this.follow(transaction))
  }

  keys(layer: string): Iterable<number> {
    return this.layers.get(layer)?.keys() ?? []
  }

  has(layer: string, key: number): boolean {
    return this.layers.get(layer)?.has(key) ?? false
  }

  chunk(layer: string, key: number): Uint32Array | undefined {
    return this.read(layer, key)?.values
  }

  read(layer: string, key: number): Chunk | undefined {
    const position = this.layers.get(layer)?.get(key)
    return position && this.decode(position)
  }

  positionsOf({ layer, sections }: Entry): Position[] {
    return sections.map(({ key }) => this.position(layer, key))
  }

  /** The chunks that may have changed since the last call. */
  takeChanges(): ChangedChunks {
    const { changed } = this
    this.changed = new Map()
    return changed
  }

  /** Appends to this client's lane. Call it inside a transaction; the cells show it at once. */
  patch(layer: string, writer: Writer, sections: Section[]): void {
    const added = sections.filter(({ key }) => !this.has(layer, key)).length
    if (added) enforce('cells', (this.size + added) * CHUNK_CELLS)
    this.patching.emit({ layer, keys: sections.map(({ key }) => key) })
    const name = String(this.doc.clientID)
    const found = this.lanes.get(name)
    const lane = found instanceof Y.Array ? found : this.lanes.set(name, new Y.Array())
    // Yjs finds the end of an array from the last place that was read.
    if (lane.length) lane.get(lane.length - 1)
    const patches: Entry[] = []
    for (let first = 0; first < sections.length; first += PATCH_SECTIONS) {
      patches.push({
        stamp: writer.stamp,
        layer,
        writer,
        sections: sections.slice(first, first + PATCH_SECTIONS),
      })
    }
    this.append(lane, patches, (item, entry) => this.add(item, entry))
  }

  /** Appends whole chunks whose cells the grid already shows, or that a new room starts with. */
  store(chunks: Iterable<{ layer: string; key: number; chunk: Chunk }>): void {
    const entries = Array.from(chunks, ({ layer, key, chunk }) => {
      const { stamp, body } = chunk.encode()
      return { stamp, layer, sections: [{ key, bytes: body }] }
    })
    this.append(this.chunks, entries, (item, entry) => this.link(item, entry))
  }

  /** Deletes entries, and stores whole chunks at the positions that they cover. No cell changes. */
  replace(spent: ReadonlySet<Entry>, positions: ReadonlySet<Position>): void {
    const merged = [...positions].map((position) => ({ ...position, chunk: this.decode(position) }))
    this.doc.transact((transaction) => {
      for (const entry of spent) {
        const item = this.items.get(entry)!
        this.unlink(item, entry)
        item.delete(transaction)
      }
      this.store(merged)
    })
    if (this.decoded.size > MOST_KEPT_FOLDED) for (const position of positions) this.forget(position)
  }

  private append(
    array: Y.Array<unknown>,
    entries: Entry[],
    index: (item: Y.Item, entry: Entry) => void,
  ): void {
    this.doc.transact(() => {
      array.push(entries.map(encodeEntry))
      const structs = this.doc.store.clients.get(this.doc.clientID) ?? []
      entries.forEach((entry, i) => index(structs[structs.length - entries.length + i] as Y.Item, entry))
    })
  }

  /** Reads the transaction's structs directly: a Y.Array's own events cost as much as the array is long. */
  private follow(transaction: Y.Transaction): void {
    const before = new Map<Position, Chunk | undefined>()
    Y.iterateDeletedStructs(transaction, transaction.deleteSet, (struct) => {
      const entry = struct instanceof Y.Item && this.entries.get(struct)
      if (!entry) return
      for (const position of this.unlink(struct, entry)) {
        if (!before.has(position)) before.set(position, position.chunk)
        this.forget(position)
      }
    })
    for (const [client, clock] of transaction.afterState) {
      const from = transaction.beforeState.get(client) ?? 0
      if (from === clock) continue
      const structs = this.doc.store.clients.get(client)!
      for (let i = Y.findIndexSS(structs, from); i < structs.length; i++) this.admit(structs[i]!, before)
    }
    // A deletion is nearly always a fold, but only reading the position again can show that.
    for (const [position, old] of before) {
      if (!old || !sameChunk(old.values, this.decode(position).values)) this.markChanged(position)
      if (position.sections.size > 0) continue
      this.forget(position)
      this.layers.get(position.layer)?.delete(position.key)
      this.size--
    }
  }

  private admit(struct: Y.Item | Y.GC, compared?: Map<Position, unknown>): void {
    if (!(struct instanceof Y.Item) || struct.deleted || this.entries.has(struct)) return
    const { content, parent } = struct
    if (!(content instanceof Y.ContentBinary && parent instanceof Y.Array)) return
    const entry = (parent === this.chunks || parent.parent === this.lanes) && decodeEntry(content.content)
    if (entry) this.add(struct, entry, compared)
  }

  private add(item: Y.Item, entry: Entry, compared?: Map<Position, unknown>): void {
    this.link(item, entry)
    for (const section of entry.sections) {
      const position = this.position(entry.layer, section.key)
      if (position.chunk) include(position.chunk, section, entry)
      if (!compared?.has(position)) this.markChanged(position)
    }
  }

  private link(item: Y.Item, entry: Entry): void {
    this.entries.set(item, entry)
    this.items.set(entry, item)
    this.highestStamp = Math.max(this.highestStamp, entry.stamp)
    if (entry.writer) this.unfolded.add(entry)
    for (const section of entry.sections) {
      const { sections } = this.position(entry.layer, section.key)
      if (!entry.writer && sections.size && [...sections.values()].some((other) => !other.writer))
        this.unfolded.add(entry)
      sections.set(section, entry)
    }
  }

  private unlink(item: Y.Item, entry: Entry): Position[] {
    this.entries.delete(item)
    this.items.delete(entry)
    this.unfolded.delete(entry)
    return entry.sections.map((section) => {
      const position = this.position(entry.layer, section.key)
      position.sections.delete(section)
      return position
    })
  }

  private position(layer: string, key: number): Position {
    let positions = this.layers.get(layer)
    if (!positions) this.layers.set(layer, (positions = new Map()))
    let position = positions.get(key)
    if (!position) {
      positions.set(key, (position = { layer, key, sections: new Map() }))
      this.size++
    }
    return position
  }

  private decode(position: Position): Chunk {
    if (position.chunk) return position.chunk
    let chunk: Chunk | undefined
    for (const [section, entry] of position.sections) {
      if (chunk || entry.writer) include((chunk ??= new Chunk()), section, entry)
      else chunk = Chunk.decode(section.bytes, entry.stamp)
    }
    if (this.decoded.size >= MOST_DECODED) {
      for (const oldest of [...this.decoded].slice(0, MOST_DECODED / 8)) this.forget(oldest)
    }
    this.decoded.add(position)
    return (position.chunk = chunk ?? new Chunk())
  }

  private forget(position: Position): void {
    position.chunk = undefined
    this.decoded.delete(position)
  }

  private markChanged({ layer, key }: Position): void {
    this.changed.set(layer, (this.changed.get(layer) ?? new Set<number>()).add(key))
  }
}

function include(chunk: Chunk, { bytes }: Section, { writer, stamp }: Entry): void {
  if (writer) chunk.applyRuns(bytes, writer)
  else chunk.merge(Chunk.decode(bytes, stamp))
}
