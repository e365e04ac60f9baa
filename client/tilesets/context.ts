import type { Observable, PictureContext, RoomContext, ToolContext } from '../state/contexts.ts'

/** What the dialogs that add and edit a tileset are given. */
export type TilesetContext = ToolContext & PictureContext & Pick<RoomContext, 'connection'> & Observable
