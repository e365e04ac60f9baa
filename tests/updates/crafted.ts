import * as encoding from 'lib0/encoding'

/** Numbers are written as variable-length integers, strings with their length, and bytes as they are. */
export const bytesOf = (...parts) =>
  encoding.encode((encoder) => {
    for (const part of parts.flat()) {
      if (typeof part === 'number') encoding.writeVarUint(encoder, part)
      else if (typeof part === 'string') encoding.writeVarString(encoder, part)
      else encoding.writeUint8Array(encoder, part)
    }
  })

export const hex = (text) => new Uint8Array(Buffer.from(text, 'hex'))
export const repeated = (bytes, count) => Buffer.alloc(bytes.length * count, bytes)

/** A struct's first byte: its kind, and whether a left neighbour, a right one or a key follows. */
export const info = (kind, { left = false, right = false, key = false } = {}) =>
  Uint8Array.of(kind | (left ? 0x80 : 0) | (right ? 0x40 : 0) | (key ? 0x20 : 0))

/** An update of one client's structs from clock 0, with no deletions. */
export const updateOf = (client, ...structs) => bytesOf(1, structs.length, client, 0, ...structs, 0)

/** Both hold an empty struct. Release 0.1.0 took them, and then could not open or export the room. */
export const BREAKING = [hex('010306000001000101010178000106010003'), hex('01010600000000')]
