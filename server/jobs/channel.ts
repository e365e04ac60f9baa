import type { Readable, Writable } from 'node:stream'
import { Deserializer, Serializer } from 'node:v8'

/*
 * Messages between processes: anything that can be cloned, with `Uint8Array` as the only typed array. Node's own
 * channel copies a whole message at once, which holds up the relay when it is large. Here byte arrays follow the
 * message as they are:
 *
 *   length u32   the message, with a length in place of each array   array…
 */

class Packer extends Serializer {
  readonly arrays: Uint8Array[] = []
  declare _setTreatArrayBufferViewsAsHostObjects: (flag: boolean) => void

  _writeHostObject(object: object): void {
    if (!(object instanceof Uint8Array)) throw new TypeError(`A job cannot send a ${object.constructor.name}`)
    this.arrays.push(object)
    this.writeUint32(object.length)
  }
}

class Unpacker extends Deserializer {
  /** They are in the message already, and are filled afterwards. */
  readonly arrays: Uint8Array[] = []

  _readHostObject(): Uint8Array {
    const array = new Uint8Array(this.readUint32())
    this.arrays.push(array)
    return array
  }
}

export function send(stream: Writable, message: unknown): void {
  const packer = new Packer()
  packer._setTreatArrayBufferViewsAsHostObjects(true)
  packer.writeHeader()
  packer.writeValue(message)
  const head = packer.releaseBuffer()
  stream.cork()
  for (const bytes of [new Uint8Array(Uint32Array.of(head.length).buffer), head, ...packer.arrays])
    stream.write(bytes)
  stream.uncork()
}

/** The whole messages that arrive before the stream ends. */
export async function* receive<Message>(stream: Readable): AsyncGenerator<Message> {
  const pieces = stream[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>
  let piece: Uint8Array | undefined = new Uint8Array()

  async function fill(array: Uint8Array): Promise<boolean> {
    for (let end = 0; end < array.length;) {
      if (!piece?.length) piece = (await pieces.next()).value
      if (!piece) return false
      const part = piece.subarray(0, array.length - end)
      array.set(part, end)
      end += part.length
      piece = piece.subarray(part.length)
    }
    return true
  }

  const length = new Uint32Array(1)
  while (await fill(new Uint8Array(length.buffer))) {
    const head = new Uint8Array(length[0]!)
    if (!(await fill(head))) return
    const unpacker = new Unpacker(head)
    unpacker.readHeader()
    const message = unpacker.readValue() as Message
    for (const array of unpacker.arrays) if (!(await fill(array))) return
    yield message
  }
}
