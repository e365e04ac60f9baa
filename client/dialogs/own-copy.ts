import { zip } from '../../shared/formats/archive.ts'
import { NO_FILES } from '../../shared/formats/convert.ts'
import type { Platform } from '../../shared/formats/format.ts'
import { write } from '../../shared/formats/level/write.ts'
import { bytesOf, safeName } from '../../shared/formats/output.ts'
import { createRoom, goToRoom } from '../rooms/api.ts'
import type { PictureContext } from '../state/contexts.ts'
import { download } from '../ui/files.ts'

/** The map on the screen as level JSON, made without the server. With pictures, it is a zip. */
async function ownCopy({ level, pictures }: PictureContext) {
  const path = `${safeName(level.name)}.json`
  const source = (hash: string) => pictures.bytes(hash).catch(() => undefined)
  const { files } = await write({
    level,
    path,
    pictures: source,
    files: NO_FILES,
    options: {},
    platform: {} as Platform,
  })
  return files.length > 1
    ? { name: path.replace(/json$/, 'zip'), bytes: zip(files) }
    : { name: path, bytes: bytesOf(files[0]!.data) }
}

export async function exportOwnCopy(map: PictureContext): Promise<void> {
  const { name, bytes } = await ownCopy(map)
  download(name, bytes)
}

export async function roomFromOwnCopy(map: PictureContext): Promise<void> {
  const { name, bytes } = await ownCopy(map)
  const body = new FormData()
  body.set('placeholders', '1')
  body.set('files', new Blob([bytes as Uint8Array<ArrayBuffer>]), name)
  goToRoom(await createRoom({ method: 'POST', body }))
}
