import { strFromU8 } from 'fflate'

/* The list at the end of a zip archive. It is read here because fflate neither gives nor checks a file's CRC. */

const SIGNATURE = { end: 0x0605_4b50, end64: 0x0606_4b50, locator64: 0x0706_4b50, entry: 0x0201_4b50 }
const FLAG = { encrypted: 1, utf8: 0x800 }
const LENGTH = { end: 22, locator64: 20, entry: 46, local: 30 }
const LONGEST_COMMENT = 0xffff
/** In place of a number that is in the entry's Zip64 field. */
const ELSEWHERE = 0xffff_ffff

export interface ZipEntry {
  name: string
  method: number
  encrypted: boolean
  crc: number
  /** Once unpacked, as declared. */
  size: number
  packed: Uint8Array
}

/** It throws on an archive that is cut short or damaged. */
export function* zipEntries(bytes: Uint8Array): Generator<ZipEntry> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const u16 = (at: number) => view.getUint16(at, true)
  const u32 = (at: number) => view.getUint32(at, true)
  const u64 = (at: number) => Number(view.getBigUint64(at, true))

  function findDirectory(): { start: number; count: number } {
    const last = bytes.length - LENGTH.end
    for (let end = last; end >= Math.max(0, last - LONGEST_COMMENT); end--) {
      if (u32(end) !== SIGNATURE.end) continue
      const locator = end - LENGTH.locator64
      const end64 = locator >= 0 && u32(locator) === SIGNATURE.locator64 ? u64(locator + 8) : undefined
      return end64 !== undefined && u32(end64) === SIGNATURE.end64
        ? { start: u64(end64 + 48), count: u64(end64 + 32) }
        : { start: u32(end + 16), count: u16(end + 10) }
    }
    throw new Error('it has no list of files, and may be cut short')
  }

  /** The Zip64 field holds, in order, only those numbers that did not fit. */
  function widened(numbers: number[], extra: number, end: number): number[] {
    let field = extra
    while (field < end && u16(field) !== 1) field += 4 + u16(field + 2)
    let taken = 0
    return numbers.map((number) =>
      number === ELSEWHERE && field < end ? u64(field + 4 + 8 * taken++) : number,
    )
  }

  const { start, count } = findDirectory()
  let packedInAll = 0
  for (let at = start, left = count; left > 0; left--) {
    if (u32(at) !== SIGNATURE.entry) throw new Error('its list of files is damaged')
    const flags = u16(at + 8)
    const extra = at + LENGTH.entry + u16(at + 28)
    const comment = extra + u16(at + 30)
    const [size = 0, packedSize = 0, local = 0] = widened(
      [u32(at + 24), u32(at + 20), u32(at + 42)],
      extra,
      comment,
    )
    if ((packedInAll += packedSize) > bytes.length) throw new Error('its files overlap')
    const data = local + LENGTH.local + u16(local + 26) + u16(local + 28)
    yield {
      name: strFromU8(bytes.subarray(at + LENGTH.entry, extra), !(flags & FLAG.utf8)),
      method: u16(at + 10),
      encrypted: !!(flags & FLAG.encrypted),
      crc: u32(at + 16),
      size,
      packed: bytes.subarray(data, data + packedSize),
    }
    at = comment + u16(at + 32)
  }
}
