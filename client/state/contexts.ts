import type { Connection } from '../../shared/connection/connection.ts'
import type { LevelDocument } from '../../shared/document/level-document.ts'
import type { Geometry } from '../../shared/geometry/geometry.ts'
import type { VersionKeeper } from '../../shared/history/version-keeper.ts'
import type { Kit } from '../../shared/kits/kit.ts'
import type { Layer } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import type { Problem } from '../../shared/level/problem.ts'
import type { Signal } from '../../shared/signal.ts'
import type { Camera } from './camera.ts'
import type { Locks } from './locks.ts'
import type { People } from './people.ts'
import type { Pictures } from './pictures.ts'
import type { UserState } from './user-state.ts'
import type { ViewState } from './view-state.ts'

// Each interface here is the part of an `OpenMap` that one kind of code is given.

export interface Observable {
  /** Something that is on the screen may have changed. */
  readonly changed: Signal
}

/** To read what is on the screen. */
export interface LevelContext {
  /** The map, or the old version that is being looked at. */
  readonly level: Level
  readonly geometry: Geometry
  readonly kit: Kit
  /** The current one. */
  readonly layer: Layer | undefined
  readonly view: ViewState
}

/** To show tiles. */
export interface PictureContext {
  readonly level: Level
  readonly pictures: Pictures
}

/** To draw the map. It cannot edit. */
export interface DrawingContext extends LevelContext, PictureContext {
  readonly user: Readonly<UserState>
  readonly document: Pick<LevelDocument, 'onChange' | 'findObject'>
}

/** To edit the map. It knows nothing of the server or of pictures, and cannot move the camera. */
export interface ToolContext extends LevelContext {
  readonly document: LevelDocument
  readonly user: UserState
  readonly camera: Readonly<Pick<Camera, 'x' | 'y' | 'zoom' | 'seen'>>
  readonly locks: Locks
  readonly people: Pick<People, 'set'>
  /** The person may edit, and is neither playing nor looking at an old version. */
  readonly editable: boolean
  /** An old version is shown, and dragging on it selects the area to restore. */
  readonly choosingArea: boolean
}

/** To work on the room as a whole, with the server. */
export interface RoomContext extends LevelContext, Pick<ToolContext, 'document' | 'editable'> {
  readonly connection: Connection
  readonly versions: VersionKeeper
  /** This person's link lets them change the room. */
  readonly mayEdit: boolean
  readonly problems: Problem[]
}
