import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { Chunk } from '../document/chunk.ts'
import { NOBODY } from '../document/writer.ts'
import { CellGrid, CHUNK_CELLS, differingKeys, type Cells } from '../level/cells.ts'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { chunksOf } from '../merging/state.ts'
import type { Comparison } from '../merging/bases.ts'

/*
 * The server's answer to a file: JSON of all but the forks, their count, and `theirs`, `theirBase` and `base` of each.
 * A level is mostly the same as the one before it, so it is its JSON without cells, a count, and
 * { layer  key  body } for each chunk that differs.
 */
const BLANK = new Uint32Array(CHUNK_CELLS)

function writeAgainst(encoder: encoding.Encoder, { cells, ...fields }: Level, before: Cells): Cells {
  const differing = cellLayers(fields).flatMap(({ id }) =>
    differingKeys(cells, before, id).map((key) => ({ id, key, values: cells.chunk(id, key) ?? BLANK })),
  )
  encoding.writeVarString(encoder, JSON.stringify(fields))
  encoding.writeVarUint(encoder, differing.length)
  for (const { id, key, values } of differing) {
    encoding.writeVarString(encoder, id)
    encoding.writeVarInt(encoder, key)
    encoding.writeVarUint8Array(encoder, Chunk.of(values, NOBODY).encode().body)
  }
  return sharedGrid(cells, fields)
}

function readAgainst(decoder: decoding.Decoder, before: Cells): Level {
  const fields = JSON.parse(decoding.readVarString(decoder)) as Level
  const cells = sharedGrid(before, fields)
  for (let count = decoding.readVarUint(decoder); count > 0; count--) {
    const [id, key] = [decoding.readVarString(decoder), decoding.readVarInt(decoder)]
    cells.chunks.get(id)!.set(key, Chunk.decode(decoding.readVarUint8Array(decoder), 1).values)
  }
  return { ...fields, cells }
}

const sharedGrid = (cells: Cells, owner: Pick<Level, 'layers'>) =>
  new CellGrid(new Map(cellLayers(owner).map(({ id }) => [id, chunksOf(cells, id)])))

export const encodeComparison = ({ forks, ...rest }: Comparison): Uint8Array =>
  encoding.encode((encoder) => {
    encoding.writeVarString(encoder, JSON.stringify(rest))
    encoding.writeVarUint(encoder, forks.length)
    let before: Cells = new CellGrid()
    for (const { theirs, theirBase, base } of forks)
      for (const level of [theirs, theirBase, base]) before = writeAgainst(encoder, level, before)
  })

export function decodeComparison(bytes: Uint8Array): Comparison {
  const decoder = decoding.createDecoder(bytes)
  const rest = JSON.parse(decoding.readVarString(decoder)) as Omit<Comparison, 'forks'>
  let before: Cells = new CellGrid()
  const next = () => {
    const level = readAgainst(decoder, before)
    before = level.cells
    return level
  }
  const forks = Array.from({ length: decoding.readVarUint(decoder) }, () => ({
    theirs: next(),
    theirBase: next(),
    base: next(),
  }))
  return { ...rest, forks }
}
