import { Unzip, UnzipInflate, unzipSync, zipSync } from 'fflate'
import { normalize } from 'pathe'
import { enforce } from '../level/limits.ts'
import { UserError } from '../messages/message.ts'
import type { OutputFile } from './format.ts'
import { refuse } from './messages.ts'
import { bytesOf } from './output.ts'

export const zip = (files: readonly OutputFile[]): Uint8Array =>
  zipSync(Object.fromEntries(files.map(({ path, data }) => [path, bytesOf(data)])), { level: 3 })

/** Pushes a little at a time, so that whoever takes the output can stop a bomb by throwing. */
export function trickle(bytes: Uint8Array, into: { push(bytes: Uint8Array, last: boolean): void }): void {
  const step = 1 << 15
  for (let at = 0; at < bytes.length; at += step)
    into.push(bytes.subarray(at, at + step), at + step >= bytes.length)
}

/** The sizes that the archive declares are added up before anything is unpacked, and then held to. */
export function unzip(bytes: Uint8Array, file: string, budget = { used: 0 }): Map<string, Uint8Array> {
  try {
    const owed = new Map<string, number>()
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        enforce('importBytes', (budget.used += originalSize + 4096), { file })
        if (!name.endsWith('/')) owed.set(name, originalSize)
        return false
      },
    })
    const files = new Map<string, Uint8Array>()
    const falseSize = (name: string) => new Error(`${name} is not the size that it declares`)
    const reader = new Unzip((entry) => {
      const size = owed.get(entry.name)
      if (size === undefined || files.has(normalize(entry.name))) return
      const data = new Uint8Array(size)
      let end = 0
      files.set(normalize(entry.name), data)
      entry.ondata = (error, piece) => {
        if (error ?? end + piece.length > size) throw error ?? falseSize(entry.name)
        data.set(piece, end)
        end += piece.length
        if (end === size) owed.delete(entry.name)
      }
      entry.start()
    })
    reader.register(UnzipInflate)
    trickle(bytes, reader)
    for (const [name, size] of owed) if (size > 0) throw falseSize(name)
    return files
  } catch (error) {
    throw error instanceof UserError
      ? error
      : refuse('bad-zip', { cause: (error as Error).message }, { file })
  }
}
