import * as prng from 'lib0/prng'

/** `TILEROOM_FUZZ=100` makes every fuzz test a hundred times as long, and `TILEROOM_SEED` chooses other inputs. */
export const fuzzRuns = (inCi: number): number => Math.ceil(inCi * Number(process.env.TILEROOM_FUZZ ?? 1))

export const FUZZ_SEED = Number(process.env.TILEROOM_SEED ?? 1985)

const EDGE_BYTES = [0, 1, 2, 0x7f, 0x80, 0xff]
const EDGE_NUMBERS = [0, 1, 255, 8192, 0xffff, 2 ** 20, 2 ** 27, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1]

function varint(number: number): number[] {
  return number < 128 ? [number] : [128 + (number % 128), ...varint(Math.floor(number / 128))]
}

function fixed(number: number, littleEndian: boolean): Uint8Array {
  const bytes = new Uint8Array(4)
  new DataView(bytes.buffer).setUint32(0, number, littleEndian)
  return bytes
}

const spliced = (bytes: Uint8Array, at: number, removed: number, added: ArrayLike<number> = []) =>
  new Uint8Array(Buffer.concat([bytes.subarray(0, at), Uint8Array.from(added), bytes.subarray(at + removed)]))

function mutateOnce(random: prng.PRNG, bytes: Uint8Array, other: Uint8Array): Uint8Array {
  const upTo = (most: number) => prng.uint32(random, 0, Math.max(0, most))
  const last = bytes.length - 1
  // Counts and sizes are mostly in a header or a trailer, so those get more than their share.
  const at = prng.oneOf(random, [
    upTo(last),
    upTo(last),
    upTo(Math.min(last, 32)),
    last - upTo(Math.min(last, 96)),
  ])
  const byte = bytes[at] ?? 0
  const edge = prng.oneOf(random, EDGE_NUMBERS)
  const from = upTo(other.length)
  return prng.oneOf(random, [
    () => spliced(bytes, at, 1, [byte ^ (1 << upTo(7))]),
    () => spliced(bytes, at, 1, [upTo(255)]),
    () => spliced(bytes, at, 1, [byte + prng.oneOf(random, [-1, 1])]),
    () => spliced(bytes, at, 1, [prng.oneOf(random, EDGE_BYTES)]),
    () => spliced(bytes, at, 1, varint(edge)),
    () => spliced(bytes, at, 4, fixed(edge, prng.bool(random))),
    () => spliced(bytes, at, 1 + upTo(8)),
    () => spliced(bytes, at, 0, prng.uint8Array(random, 1 + upTo(8))),
    () => spliced(bytes, at, upTo(16), other.subarray(from, from + upTo(32))),
    () => bytes.slice(0, at),
  ])()
}

/**
 * `count` damaged copies of the samples, each with one to three changes. The same seed gives the same copies.
 * `label` says how to get one again, for an assertion's message.
 */
export function* mutations(samples: readonly Uint8Array[], count: number, seed = FUZZ_SEED) {
  const random = prng.create(seed)
  for (let run = 0; run < count; run++) {
    const sample = run % samples.length
    let bytes = samples[sample]!
    for (let left = prng.oneOf(random, [1, 1, 2, 3]); left > 0; left--)
      bytes = mutateOnce(random, bytes, prng.oneOf(random, [...samples]))
    const shown = bytes.length <= 200 ? `: ${Buffer.from(bytes).toString('hex')}` : ''
    yield { bytes, sample, label: `seed ${seed}, run ${run}${shown}` }
  }
}
