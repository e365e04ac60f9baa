import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { readLevel } from '../../shared/formats/convert.ts'
import type { Files, Options } from '../../shared/formats/format.ts'
import { enforce } from '../../shared/level/limits.ts'
import { UserError } from '../../shared/messages/message.ts'
import { causeOf, refuse } from '../messages.ts'
import { platform } from '../platform.ts'
import { staysIn } from './confine.ts'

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

/** The files in and round a folder. With `within`, none outside that one, by path or by symlink. */
export class FilesIn implements Files {
  /** What was read, by the path that was asked for. */
  readonly found = new Map<string, Uint8Array>()
  /** The paths that were not read because they lead outside. */
  readonly outside = new Set<string>()

  constructor(
    private readonly folder: string,
    private readonly within?: string,
  ) {}

  async read(path: string): Promise<Uint8Array | undefined> {
    const full = resolve(this.folder, path)
    if (this.within !== undefined && !(await staysIn(this.within, full))) return void this.outside.add(path)
    const bytes = await readBytes(full).catch(() => undefined)
    if (bytes) this.found.set(path, bytes)
    return bytes
  }
}

export interface ReadOptions {
  from?: string
  options?: Options
}

/** Reads a map with the files that it names, or a zip that holds them. `files` is all that was read. */
export async function readLevelFile(
  path: string,
  { from, options = {}, within }: ReadOptions & { within?: string } = {},
) {
  const [name, bytes] = [basename(path), await readBytes(path)]
  const round = new FilesIn(dirname(path), within)
  const files = round.found.set(name, bytes)
  try {
    const imported = /\.zip$/i.test(name)
      ? await (
          await import('../../shared/formats/upload.ts')
        ).readUpload(files, { ...options, ...(from && { format: from }) }, platform)
      : await readLevel({ path: name, bytes, files: round, options, platform }, from)
    return { ...imported, files, outside: [...round.outside] }
  } catch (error) {
    if (!(error instanceof UserError) || within || (error.detail.place?.file ?? name) !== name) throw error
    throw new UserError({ ...error.detail, place: { ...error.detail.place, file: path } })
  }
}
