import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import type { Checkpoint } from '../connection/protocol.ts'

/** A version that a client has made, and the server does not have yet. */
export interface HeldVersion {
  /** The server takes it as the version's own, so sending twice keeps one. */
  id: string
  /** Empty unless someone named it. */
  name: string
  reason: Checkpoint | 'named'
  author: string
  /** By the client's clock. */
  createdAt: number
  /** The document's updates, from `packUpdates`. */
  body: Uint8Array
}

/** Where held versions outlive the program. */
export interface HeldVersionStore {
  all(): Promise<HeldVersion[]>
  put(version: HeldVersion): Promise<void>
  remove(id: string): Promise<void>
}

export const packUpdates = (updates: readonly Uint8Array[]): Uint8Array =>
  encoding.encode((encoder) => updates.forEach((update) => encoding.writeVarUint8Array(encoder, update)))

/** It throws if the bytes end early. */
export function unpackUpdates(body: Uint8Array): Uint8Array[] {
  const decoder = decoding.createDecoder(body)
  const updates: Uint8Array[] = []
  while (decoding.hasContent(decoder)) {
    const length = decoding.readVarUint(decoder)
    if (length === 0 || length > body.length - decoder.pos) throw new RangeError('An update is cut short')
    // A copy, since Yjs would read past the end of a view.
    updates.push(new Uint8Array(decoding.readUint8Array(decoder, length)))
  }
  return updates
}
