import { putClaim, type Claim } from './file-claims.ts'
import { bytesOfAll, type Blobs, type Store } from './store.ts'
import { newVersion, putVersion } from './versions.ts'

interface RoomToAdd {
  name: string
  update: Uint8Array
  pictures: Blobs
  nextSlot: number
  /** Of its first version. */
  root: string
  pages: Blobs
}

export const bytesOfRoom = ({ update, pictures, pages }: RoomToAdd): number =>
  bytesOfAll([update, ...pictures.values(), ...pages.values()])

/** Stores a room with its first version and, if it takes over a level file, its claim: all of them or none. */
export async function addRoom(store: Store, room: RoomToAdd, claim?: Claim) {
  await store.enforceSpace(bytesOfRoom(room))
  return store.create(room.name, room.update, room.pictures, room.nextSlot, (id) => [
    ...putVersion(id, newVersion(room.root, 'created'), room.pages),
    ...(claim ? [putClaim(id, claim)] : []),
  ])
}
