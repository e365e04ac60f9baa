import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { Chunk } from '../document/chunk.ts'
import { createDocument, openDocument } from '../document/stored.ts'
import { NOBODY } from '../document/writer.ts'
import { CellGrid, CHUNK_CELLS, differingKeys } from '../level/cells.ts'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { Fork } from '../merging/merge.ts'

/*
 * The server's answer to a file: `theirs` as a document, then `base` and `seen`. Those two are mostly the same as
 * `theirs`, so each is its JSON without cells, a count, and { layer  key  body } for each chunk that differs.
 */
const BLANK = new Uint32Array(CHUNK_CELLS)

function writeAgainst(encoder: encoding.Encoder, { cells, ...fields }: Level, theirs: Level): void {
  const differing = cellLayers(fields).flatMap(({ id }) =>
    differingKeys(cells, theirs.cells, id).map((key) => ({ id, key, values: cells.chunk(id, key) ?? BLANK })),
  )
  encoding.writeVarString(encoder, JSON.stringify(fields))
  encoding.writeVarUint(encoder, differing.length)
  for (const { id, key, values } of differing) {
    encoding.writeVarString(encoder, id)
    encoding.writeVarInt(encoder, key)
    encoding.writeVarUint8Array(encoder, Chunk.of(values, NOBODY).encode().body)
  }
}

function readAgainst(decoder: decoding.Decoder, theirs: Level): Level {
  const fields = JSON.parse(decoding.readVarString(decoder)) as Level
  const cells = new CellGrid()
  for (const { id } of cellLayers(fields))
    cells.chunks.set(
      id,
      new Map(Array.from(theirs.cells.keys(id), (key) => [key, theirs.cells.chunk(id, key)!])),
    )
  for (let count = decoding.readVarUint(decoder); count > 0; count--) {
    const [id, key] = [decoding.readVarString(decoder), decoding.readVarInt(decoder)]
    cells.chunks.get(id)!.set(key, Chunk.decode(decoding.readVarUint8Array(decoder), 1).values)
  }
  return { ...fields, cells }
}

export const encodeFork = ({ base, seen, theirs }: Fork): Uint8Array =>
  encoding.encode((encoder) => {
    encoding.writeVarUint8Array(encoder, createDocument(theirs))
    for (const level of [base, seen]) writeAgainst(encoder, level, theirs)
  })

/** `theirs` is also given as the document that it came as. */
export function decodeFork(bytes: Uint8Array): { fork: Fork; theirs: Uint8Array } {
  const decoder = decoding.createDecoder(bytes)
  const state = decoding.readVarUint8Array(decoder)
  const theirs = openDocument(state).level
  return {
    fork: { base: readAgainst(decoder, theirs), seen: readAgainst(decoder, theirs), theirs },
    theirs: state,
  }
}
