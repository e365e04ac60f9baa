import { markUnusedPictures, removePicturesUnusedSince, roomsShortOfSpace } from '../storage/pictures.ts'
import type { Services } from './services.ts'

const KEEP_UNUSED_MILLISECONDS = 86_400_000
const PAGES_AT_ONCE = 200

type Documents = (room: string) => Promise<Uint8Array[]>

/** Those that neither the document with its deleted records, nor the last valid level, nor any version names. */
async function unusedPictures(
  { store, jobs }: Services,
  room: string,
  documents: Documents,
): Promise<Set<string>> {
  const unused = new Set(await store.hashes('pictures', room))
  async function search(data: { documents: Uint8Array[]; pages: Uint8Array[] }): Promise<void> {
    for (const hash of await jobs.run('namedPictures', { hashes: [...unused], ...data }, { owner: room }))
      unused.delete(hash)
  }
  const valid = await store.valid(room)
  await search({ documents: [...(await documents(room)), ...(valid ? [valid.data] : [])], pages: [] })
  const pages = await store.hashes('pages', room)
  while (pages.length && unused.size) {
    const some = await store.blobs('pages', room, pages.splice(0, PAGES_AT_ONCE))
    await search({ documents: [], pages: [...some.values()] })
  }
  return unused
}

/** Gives rooms that are short of space back what their pictures take, once every look for a day has found them unused. */
export async function removeUnusedPictures(services: Services, documents: Documents): Promise<void> {
  const { store, log } = services
  for (const room of await roomsShortOfSpace(store)) {
    try {
      const now = Date.now()
      await markUnusedPictures(store, room, await unusedPictures(services, room, documents), now)
      await removePicturesUnusedSince(store, room, now - KEEP_UNUSED_MILLISECONDS)
    } catch (error) {
      log.warn({ room, err: error }, 'Unused pictures were not removed')
    }
  }
}
