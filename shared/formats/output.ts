import * as encoding from 'lib0/encoding'
import { basename, dirname, extname, isAbsolute, join, relative } from 'pathe'
import { pictureHash, type Picture } from '../level/picture.ts'
import type { Exported, OutputFile, Writing } from './format.ts'
import { besideFile } from './input.ts'
import { Notes } from './notes.ts'
import { sniffPicture } from '../level/picture-file.ts'

const utf8 = new TextEncoder()

export const bytesOf = (data: OutputFile['data']): Uint8Array =>
  encoding.encode((encoder) => {
    for (const piece of data)
      encoding.writeUint8Array(encoder, typeof piece === 'string' ? utf8.encode(piece) : piece)
  })

export const stemOf = (path: string): string => basename(path, extname(path))

/** File names may have 255 bytes. This leaves room for a counter, an extension and a temporary file's marks. */
const MOST_NAME_BYTES = 200

/** A name that is one ordinary file on every system. */
export function safeName(name: string, fallback = 'map', mostLetters = 50): string {
  const letters = Array.from(
    name
      .toWellFormed()
      .normalize()
      .replace(/[\p{Cc}\p{Cf}<>:"/\\|?*]/gu, '_'),
  )
  const short = letters.slice(0, mostLetters).join('')
  const { read } = utf8.encodeInto(short, new Uint8Array(MOST_NAME_BYTES))
  const safe = short.slice(0, read).replace(/^[\s.]+|[\s.]+$/g, '') || fallback
  return /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])\s*(\.|$)/i.test(safe) ? `_${safe}` : safe
}

export const isInside = (path: string): boolean => !isAbsolute(path) && !path.split(/[/\\]/).includes('..')

/** From the folder of one file to another file. Neither needs to be inside the root. */
export const pathFrom = (file: string, to: string): string => {
  const root = '/_'.repeat(64)
  return isAbsolute(to) ? to : relative(join(root, dirname(file)), join(root, to))
}

/** Collects the files that go with a main file, and what could not be carried. */
export class Output {
  private readonly others: OutputFile[] = []
  readonly notes = new Notes()
  private readonly taken: Set<string>
  private readonly placed = new Map<string, string>()

  constructor(private readonly writing: Writing) {
    this.taken = new Set([writing.path.toLowerCase()])
  }

  /** A path that the main file gives, as a path inside the root. */
  resolve(path: string): string {
    return besideFile(this.writing.path, path)
  }

  add(path: string, data: OutputFile['data'], supersedes = false): void {
    this.taken.add(path.toLowerCase())
    this.others.push({ path, data, supersedes })
  }

  /** A free path beside the main file. With `isOurs`, any other file that is there is passed over. */
  async beside(
    stem: string,
    extension: string,
    isOurs: (there: Uint8Array, path: string) => boolean = () => true,
  ): Promise<string> {
    for (let copy = 1; ; copy++) {
      const path = this.resolve(
        `${safeName(stem, 'file', MOST_NAME_BYTES)}${copy > 1 ? `-${copy}` : ''}.${extension}`,
      )
      if (this.taken.has(path.toLowerCase())) continue
      const there = await this.writing.files.read(path)
      if (there && !isOurs(there, path)) continue
      this.taken.add(path.toLowerCase())
      return path
    }
  }

  /** Where a picture is, inside the root: where it came from if it is still there, or else a copy. */
  async picture({ hash, path }: Picture): Promise<string> {
    const remembered = this.resolve(path)
    const bytes = hash && (await this.writing.pictures(hash))
    if (!hash || !bytes) return remembered
    const there = await this.writing.files.read(remembered)
    if (there ? pictureHash(there) === hash : await this.writing.isTheirs?.(remembered)) return remembered
    if (!this.placed.has(hash)) {
      const copy = await this.beside(
        stemOf(path),
        sniffPicture(bytes)?.extension ?? 'png',
        (other) => pictureHash(other) === hash,
      )
      this.placed.set(hash, copy)
      this.add(copy, [bytes])
    }
    return this.placed.get(hash)!
  }

  finish(data: OutputFile['data']): Exported {
    return { files: [{ path: this.writing.path, data }, ...this.others], notes: this.notes.list }
  }
}
