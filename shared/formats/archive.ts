import CRC32 from 'crc-32'
import { Inflate, zipSync } from 'fflate'
import { normalize } from 'pathe'
import { enforce } from '../level/limits.ts'
import { UserError } from '../messages/message.ts'
import type { OutputFile } from './format.ts'
import { refuse } from './messages.ts'
import { bytesOf } from './output.ts'
import { zipEntries, type ZipEntry } from './zip-directory.ts'

export function zip(files: readonly OutputFile[]): Uint8Array {
  enforce('zipFiles', files.length)
  return zipSync(Object.fromEntries(files.map(({ path, data }) => [path, bytesOf(data)])), { level: 3 })
}

/** Pushes a little at a time, so that whoever takes the output can stop a bomb by throwing. */
export function trickle(bytes: Uint8Array, into: { push(bytes: Uint8Array, last: boolean): void }): void {
  const step = 1 << 15
  for (let at = 0; at < bytes.length; at += step)
    into.push(bytes.subarray(at, at + step), at + step >= bytes.length)
}

const [STORED, DEFLATED] = [0, 8]
/** What a file costs beside its contents, so that countless empty ones are refused too. */
const BYTES_PER_FILE = 4096

function unpack({ name, method, encrypted, crc, size, packed }: ZipEntry): Uint8Array {
  if (encrypted) throw new Error(`${name} needs a password`)
  if (method !== STORED && method !== DEFLATED) throw new Error(`${name} is not packed with Deflate`)
  const falseSize = () => new Error(`${name} is not the size that it declares`)
  const data = new Uint8Array(size)
  let end = 0
  const take = (piece: Uint8Array) => {
    if (end + piece.length > size) throw falseSize()
    data.set(piece, end)
    end += piece.length
  }
  if (method === STORED) take(packed)
  else trickle(packed, new Inflate(take))
  if (end < size) throw falseSize()
  if (CRC32.buf(data) >>> 0 !== crc) throw new Error(`${name} is damaged`)
  return data
}

/** The sizes that the archive declares are added up before anything is unpacked, and then held to. */
export function unzip(bytes: Uint8Array, file: string, budget = { used: 0 }): Map<string, Uint8Array> {
  try {
    const entries: ZipEntry[] = []
    for (const entry of zipEntries(bytes)) {
      enforce('importBytes', (budget.used += entry.size + BYTES_PER_FILE), { file })
      if (!entry.name.endsWith('/')) entries.push(entry)
    }
    return new Map(entries.map((entry) => [normalize(entry.name), unpack(entry)]))
  } catch (error) {
    if (error instanceof UserError) throw error
    const cause = error instanceof RangeError ? 'it is cut short or damaged' : (error as Error).message
    throw refuse('bad-zip', { cause }, { file })
  }
}
