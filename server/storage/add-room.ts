import type { NewRoom } from '../jobs/create.ts'
import { putClaim, type Claim } from './file-claims.ts'
import type { Store } from './store.ts'
import { newVersion, putVersion } from './versions.ts'

/** Stores a room with its first version and, if it takes over a level file, its claim: all of them or none. */
export const addRoom = (store: Store, room: NewRoom, claim?: Claim) =>
  store.create(room.name, room.update, room.pictures, room.nextSlot, (id) => [
    ...putVersion(id, newVersion(room.root, 'created'), room.pages),
    ...(claim ? [putClaim(id, claim)] : []),
  ])
