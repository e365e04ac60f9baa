import { dirname, isAbsolute, join, normalize } from 'pathe'
import type { Level } from '../level/level.ts'
import type { Picture } from '../level/picture.ts'
import type { Imported, Reading } from './format.ts'
import { say } from './messages.ts'
import { Notes } from './notes.ts'
import { keepPicture } from '../level/picture-file.ts'

/** A path as one file gives it, from wherever that file's own path starts. */
export const besideFile = (file: string, path: string): string =>
  isAbsolute(path) ? normalize(path) : join(dirname(file), path)

/** Finds the files that go with a main file, and keeps what an import has to tell. */
export class Input {
  readonly notes = new Notes()
  readonly pictures = new Map<string, Uint8Array>()
  private readonly missing = new Set<string>()
  private readonly found = new Map<string, Picture | undefined>()

  constructor(private readonly reading: Pick<Reading, 'path' | 'files'>) {}

  /** The path is from the main file. */
  async file(path: string): Promise<Uint8Array | undefined> {
    const bytes = await this.reading.files.read(besideFile(this.reading.path, path))
    if (!bytes) this.missing.add(normalize(path))
    return bytes
  }

  /** One that is missing or cannot be shown has no hash, and the size that its file declares. */
  async picture(path: string, width = 0, height = 0): Promise<Picture> {
    if (!this.found.has(path)) {
      const bytes = await this.file(path)
      this.found.set(path, bytes && keepPicture(this.pictures, path, bytes))
      if (bytes && !this.found.get(path)) this.notes.add(say('not-shown', { path }))
    }
    return this.found.get(path) ?? { path, width, height }
  }

  finish(level: Level): Imported {
    return { level, pictures: this.pictures, notes: this.notes.list, missing: [...this.missing] }
  }
}
