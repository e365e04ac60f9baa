import { putBlobs, type Blobs, type Store } from './store.ts'

export async function addPictures(store: Store, room: string, pictures: Blobs): Promise<void> {
  await store.sql.run(putBlobs('pictures', room, pictures))
}
