import * as encoding from 'lib0/encoding'
import { setIfUndefined } from 'lib0/map'
import { ITEMS_A_STEP } from './steps.ts'
import { KIND, type Range, type Struct, type Update } from './structs.ts'

const BYTES_A_STEP = 4 * 1024 * 1024

function writeNumbers(encoder: encoding.Encoder, ...numbers: number[]): void {
  for (const number of numbers) encoding.writeVarUint(encoder, number)
}

/** A faulty struct is written as collected content, which keeps its clocks and nothing else. */
function writeStructs(bytes: Uint8Array, structs: Struct[]): Uint8Array {
  const runs = new Map<number, Struct[]>()
  for (const struct of structs) setIfUndefined(runs, struct.client, (): Struct[] => []).push(struct)
  return encoding.encode((encoder) => {
    writeNumbers(encoder, runs.size)
    for (const [client, run] of runs) {
      writeNumbers(encoder, run.length, client, run[0]!.clock)
      for (const { fault, length, start, end } of run) {
        if (fault) writeNumbers(encoder, KIND.collected, length)
        else encoding.writeUint8Array(encoder, bytes.subarray(start, end))
      }
    }
    writeNumbers(encoder, 0)
  })
}

const writeDeletions = (deletions: [client: number, ranges: Range[]][]): Uint8Array =>
  encoding.encode((encoder) => {
    writeNumbers(encoder, 0, deletions.length)
    for (const [client, ranges] of deletions) {
      writeNumbers(encoder, client, ranges.length)
      for (const { clock, length } of ranges) writeNumbers(encoder, clock, length)
    }
  })

/** Some of an update's structs, in their order, as updates that are each one step's work. */
export function* structSlices({ bytes }: Update, structs: Struct[]): Generator<Uint8Array> {
  let slice: Struct[] = []
  let size = 0
  for (const struct of structs) {
    slice.push(struct)
    size += struct.end - struct.start
    if (slice.length < ITEMS_A_STEP && size < BYTES_A_STEP) continue
    yield writeStructs(bytes, slice)
    slice = []
    size = 0
  }
  if (slice.length) yield writeStructs(bytes, slice)
}

/** An update's deletions, as updates that are each about one step's work. */
export function* deletionSlices({ deletions }: Update): Generator<Uint8Array> {
  let slice: [number, Range[]][] = []
  let size = 0
  for (const [client, all] of deletions) {
    for (let first = 0; first < all.length; first += ITEMS_A_STEP) {
      const ranges = all.slice(first, first + ITEMS_A_STEP).filter(({ length }) => length > 0)
      slice.push([client, ranges])
      size += ranges.length
      if (size < ITEMS_A_STEP) continue
      yield writeDeletions(slice)
      slice = []
      size = 0
    }
  }
  if (size) yield writeDeletions(slice)
}
