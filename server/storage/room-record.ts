import type { Keys } from '../../shared/connection/protocol.ts'
import type { Row } from './sql.ts'

export interface RoomRecord {
  id: string
  name: string
  keys: Keys
  updatedAt: number
  deletedAt: number | null
  /** One more each time a server loads the room. Only the latest loader's writes are taken. */
  epoch: number
}

export const recordOf = (row: Row): RoomRecord => ({
  id: row.id as string,
  name: row.name as string,
  keys: { owner: row.owner_key as string, edit: row.edit_key as string, view: row.view_key as string },
  updatedAt: row.updated_at as number,
  deletedAt: row.deleted_at as number | null,
  epoch: row.epoch as number,
})
