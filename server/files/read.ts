import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, relative, resolve } from 'node:path'
import { readLevel } from '../../shared/formats/convert.ts'
import type { Files, Options } from '../../shared/formats/format.ts'
import { isInside } from '../../shared/formats/output.ts'
import { enforce } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'
import { causeOf, refuse } from '../messages.ts'
import { platform } from '../platform.ts'

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    const found = await stat(path)
    if (!found.isFile()) throw new Error('it is not a file')
    enforce('importBytes', found.size, { file: path })
    return await readFile(path)
  } catch (error) {
    throw error instanceof UserError ? error : refuse('cannot-read', { path, cause: causeOf(error) })
  }
}

/** The files in and round a folder. With `within`, none outside that one. `seen` collects what was read. */
export const filesIn = (folder: string, within?: string, seen?: Map<string, Uint8Array>): Files => ({
  async read(path) {
    const full = resolve(folder, path)
    const bytes =
      within && !isInside(relative(within, full)) ? undefined : await readBytes(full).catch(() => undefined)
    if (bytes) seen?.set(path, bytes)
    return bytes
  },
})

/** Reads a map with the files that it names, or a zip that holds them. `files` is all that was read. */
export async function readLevelFile(
  path: string,
  { from, options = {}, within }: { from?: string; options?: Options; within?: string } = {},
) {
  const [name, bytes] = [basename(path), await readBytes(path)]
  const files = new Map([[name, bytes]])
  try {
    const imported = /\.zip$/i.test(name)
      ? await (
          await import('../../shared/formats/upload.ts')
        ).readUpload(files, { ...options, ...(from && { format: from }) }, platform)
      : await readLevel(
          { path: name, bytes, files: filesIn(dirname(path), within, files), options, platform },
          from,
        )
    return { ...imported, files }
  } catch (error) {
    if (!(error instanceof UserError) || within || (error.detail.place?.file ?? name) !== name) throw error
    throw new UserError({ ...error.detail, place: { ...error.detail.place, file: path } })
  }
}
