import type * as Y from 'yjs'
import type { Change, LevelDocument } from '../document/level-document.ts'
import { cellAt, type CellEdit } from '../level/cells.ts'
import { allLayers, findLayer, type Layer, type LayerFields } from '../level/layer.ts'
import type { Level, MapFields } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import { contains } from '../level/rect.ts'
import type { Tileset } from '../level/tileset.ts'
import { UserError, type Message } from '../messages/message.ts'
import { Connection, type ConnectionOptions } from './connection.ts'
import { refuse } from './messages.ts'

/** A program that has just read a list may write it back whole. The page may not: it uses `edit`. */
export interface RoomDocument extends LevelDocument {
  updateMap(fields: Partial<MapFields>): void
  updateTileset(slot: number, fields: Partial<Tileset>): void
  updateLayer(id: string, fields: Partial<LayerFields>): void
  updateObject(id: string, fields: Partial<LevelObject>): void
}

/** A room as a program sees it. `document` has every edit that the page can make. */
export class Room {
  constructor(readonly connection: Connection) {}

  get doc(): Y.Doc {
    return this.connection.doc
  }

  get document(): RoomDocument {
    return this.connection.document
  }

  get level(): Level {
    return this.document.level
  }

  /** Bottom first, each group ahead of what it holds. */
  get layers(): Layer[] {
    return allLayers(this.level)
  }

  /** 0 when the cell is empty or outside the map. A value layer's cells are signed. */
  cell(layer: string, x: number, y: number): number {
    const { level } = this
    if (level.bounds && !contains(level.bounds, x, y)) return 0
    const value = cellAt(level.cells, layer, x, y)
    return value >= 2 ** 31 && findLayer(level, layer)?.type === 'value' ? value | 0 : value
  }

  /** One undo step. Cells outside the map are left out. */
  paint(layer: string, cells: Iterable<CellEdit>): void {
    if (this.connection.role === 'view') throw refuse('view-only')
    this.document.paint(layer, cells)
  }

  /** Returns the reasons why some of the step stays, such as a teammate's work on it. */
  undo(): Message[] {
    return this.document.history.undo()
  }

  redo(): Message[] {
    return this.document.history.redo()
  }

  /** Called after each change, yours or a teammate's. Returns a function that stops it. */
  onChange(listener: (change: Change) => void): () => void {
    return this.document.onChange(listener)
  }

  /** Resolves once everything so far is on the server's disk. */
  saved(): Promise<void> {
    return this.connection.saved()
  }

  connect(): void {
    this.connection.connect()
  }

  disconnect(): void {
    this.connection.disconnect()
  }

  leave(): void {
    this.connection.leave()
  }
}

/** Resolves once synced. It rejects if the first try fails; after that the room reconnects by itself. */
export async function openRoom(link: string, options?: ConnectionOptions): Promise<Room> {
  const connection = new Connection(link, options)
  await new Promise<void>((resolve) => {
    const stop = connection.onChange(() => {
      if (connection.state === 'connecting') return
      stop()
      resolve()
    })
  })
  if (connection.state === 'online') return new Room(connection)
  const { refusal, address } = connection
  connection.leave()
  throw refusal ? new UserError(refusal) : refuse('unreachable', { origin: address.origin })
}
