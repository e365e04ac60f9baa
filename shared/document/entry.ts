import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { CHUNK_SIDE, chunkKey, chunkPosition } from '../level/cells.ts'
import { limits } from '../level/limits.ts'
import { eachRun } from './runs.ts'
import type { Writer } from './writer.ts'

/*
 * The two kinds of binary entry that hold cells. Numbers are lib0's variable-length integers.
 *
 *   patch   1  stamp          layer  client  revision  { x  y  length  runs }…
 *   chunk   2  highest stamp  layer                    { x  y  length  body }
 */
const PATCH = 1
const CHUNK = 2
const HIGHEST_STAMP = 2 ** 52
/** Four times what a patch is written with. */
const MOST_SECTIONS = 64
const FARTHEST_CHUNK = limits.coordinate / CHUNK_SIDE

/** What an entry says about one chunk position: a patch's runs, or a chunk's compressed body. */
export interface Section {
  key: number
  bytes: Uint8Array
}

export interface Entry {
  stamp: number
  layer: string
  /** A patch has one writer. A chunk has none here: its body holds one for each cell. */
  writer?: Writer
  sections: Section[]
}

export const encodeEntry = ({ stamp, layer, writer, sections }: Entry): Uint8Array =>
  encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, writer ? PATCH : CHUNK)
    encoding.writeVarUint(encoder, stamp)
    encoding.writeVarString(encoder, layer)
    if (writer) {
      encoding.writeVarUint(encoder, writer.client)
      encoding.writeVarUint(encoder, writer.revision)
    }
    for (const { key, bytes } of sections) {
      const { x, y } = chunkPosition(key)
      encoding.writeVarInt(encoder, x)
      encoding.writeVarInt(encoder, y)
      encoding.writeVarUint8Array(encoder, bytes)
    }
  })

/** lib0 would read past the end of a view, into whatever else its buffer holds. */
function readBytes(decoder: decoding.Decoder): Uint8Array {
  const length = decoding.readVarUint(decoder)
  if (!(decoder.pos + length <= decoder.arr.length)) throw new RangeError('An entry is cut short')
  return decoding.readUint8Array(decoder, length)
}

const utf8 = new TextDecoder()
const ignore = () => {}

/**
 * Undefined for bytes that are not a whole, valid entry, so that every replica skips the same ones.
 * `headersOnly` takes the runs on trust, for a caller that will not read them.
 */
export function decodeEntry(bytes: Uint8Array, { headersOnly = false } = {}): Entry | undefined {
  try {
    const decoder = decoding.createDecoder(bytes)
    const kind = decoding.readVarUint(decoder)
    const stamp = decoding.readVarUint(decoder)
    if ((kind !== PATCH && kind !== CHUNK) || !(stamp >= 1 && stamp <= HIGHEST_STAMP)) return undefined
    const entry: Entry = { stamp, layer: utf8.decode(readBytes(decoder)), sections: [] }
    if (kind === PATCH) {
      entry.writer = { stamp, client: decoding.readVarUint(decoder), revision: decoding.readVarUint(decoder) }
      if (!Number.isSafeInteger(entry.writer.client + entry.writer.revision)) return undefined
    }
    while (decoding.hasContent(decoder)) {
      const x = decoding.readVarInt(decoder)
      const y = decoding.readVarInt(decoder)
      if (!(Math.max(Math.abs(x), Math.abs(y)) <= FARTHEST_CHUNK)) return undefined
      const section = { key: chunkKey(x, y), bytes: readBytes(decoder) }
      if (entry.writer && !headersOnly) eachRun(section.bytes, ignore)
      if (entry.sections.push(section) > MOST_SECTIONS) return undefined
    }
    return entry.writer || entry.sections.length === 1 ? entry : undefined
  } catch {
    return undefined
  }
}
