import { readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { readJson } from '../../shared/json.ts'
import { makeFolder } from '../files/folder.ts'
import { writtenFileSchema, type WrittenFile } from '../storage/file-claims.ts'

const MOST_NAMES = 8
const noteSchema = z.array(writtenFileSchema)

/**
 * What a room last wrote, noted in the levels folder as well as in the store. A store that was restored from a backup
 * knows nothing of what was written since, and would take the room's own file for someone else's.
 */
export class WrittenNote {
  private readonly folder: string
  private readonly path: string

  constructor(levels: string, room: string) {
    this.folder = join(levels, '.written')
    this.path = join(this.folder, room)
  }

  /** The latest for each name that the room's file has had, newest first. */
  async read(): Promise<WrittenFile[]> {
    return noteSchema.safeParse(readJson(await readFile(this.path, 'utf8').catch(() => ''))).data ?? []
  }

  async write({ name, hashes }: WrittenFile, earlier: WrittenFile[]): Promise<void> {
    const files = [{ name, hashes }, ...earlier.filter((file) => file.name !== name)].slice(0, MOST_NAMES)
    makeFolder(this.folder)
    await writeFile(join(this.folder, '.gitignore'), '*\n', { flag: 'wx' }).catch(() => {})
    await writeFile(this.path, JSON.stringify(files))
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true })
  }
}
