import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { Chunk } from '../../shared/document/chunk.ts'
import { decodeEntry, encodeEntry } from '../../shared/document/entry.ts'
import { encodeRuns, makeChunkBuffer } from '../../shared/document/runs.ts'
import { createDocument, openDocument } from '../../shared/document/stored.ts'
import { strategyLevel } from '../../shared/kits/strategy/level.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { CHUNK_CELLS } from '../../shared/level/cells.ts'
import { UserError } from '../../shared/messages/message.ts'
import { plain, read, template, write } from '../setup/levels.ts'
import { fuzzRuns, mutations } from '../setup/mutate.ts'

const LONG = { timeout: fuzzRuns(120_000) }
const MOST_GROWTH = 400 * 2 ** 20

const town = () => template('topdown', { cols: 6, rows: 5 })
const fileOf = async (bundle, format, options = {}) => (await write(await bundle, format, options)).main
const strategy = () => ({
  level: strategyLevel({ name: 'a', width: 3, height: 2, values: {} }),
  pictures: new Map(),
})

/** With no CRC, so that damage reaches the code behind that check. */
const unchecked = (bytes: Buffer) => Buffer.from(bytes).fill(0, 0, 4)

const samples: Record<string, () => Promise<Uint8Array[]>> = {
  'strategy.bin': async () => [await fileOf(strategy(), 'strategy-bin')],
  async 'objects.bin'() {
    const bytes = await fileOf(town(), 'object-bin')
    return [bytes, unchecked(bytes), unchecked(bytes)]
  },
  async 'map.zip'() {
    const files = {
      'maps/map.json': await fileOf(template('tank-1'), 'level'),
      'notes.txt': Buffer.from('Hello'),
    }
    return ([0, 6] as const).map((level) => zipSync(files, { level, mtime: '2020-01-01' }))
  },
  'map.xlsx': async () => [await fileOf(town(), 'xlsx')],
  'map.csv': async () => [await fileOf(town(), 'csv'), await fileOf(strategy(), 'csv')],
  'map.json': async () => [await fileOf(template('tank-1'), 'level'), await fileOf(strategy(), 'level')],
}

test.each(Object.keys(samples))(
  'a damaged %s is refused clearly, or makes a room that opens',
  LONG,
  async (name) => {
    let refused = 0
    for (const { bytes, label } of mutations(await samples[name]!(), fuzzRuns(250))) {
      const before = process.memoryUsage().arrayBuffers
      const outcome = await read({ [name]: bytes }).catch((error: Error) => error)
      expect(process.memoryUsage().arrayBuffers - before, label).toBeLessThan(MOST_GROWTH)
      if (outcome instanceof Error) {
        expect(outcome, `${label}\n${outcome.stack}`).toBeInstanceOf(UserError)
        refused++
        continue
      }
      const { level } = openDocument(createDocument(outcome.level))
      checkLevel(level)
      expect(plain(level).cells, label).toEqual(plain(outcome.level).cells)
    }
    expect(refused).toBeGreaterThan(0)
  },
)

test('a damaged zip never gives other contents than it was made with', LONG, async () => {
  const archives = await samples['map.zip']!()
  const { cells } = plain((await read({ 'map.zip': archives[0] })).level)
  for (const { bytes, label } of mutations(archives, fuzzRuns(600))) {
    const outcome = await read({ 'map.zip': bytes }).catch(() => undefined)
    if (outcome) expect(plain(outcome.level).cells, label).toEqual(cells)
  }
})

test('a damaged patch or chunk is skipped, or gives a chunk that survives being stored', LONG, () => {
  const writer = { stamp: 9, client: 7, revision: 1 }
  const runs = encodeRuns(
    makeChunkBuffer()
      .fill(5, 10, 300)
      .fill(2 ** 32 - 1, 900, CHUNK_CELLS),
  )
  const mixed = Chunk.of(
    new Uint32Array(CHUNK_CELLS).map((_, i) => i % 7),
    { ...writer, stamp: 2 },
  )
  mixed.applyRuns(runs, writer)
  const { stamp, body } = mixed.encode()
  const entries = [
    encodeEntry({ stamp: 9, layer: 'ground', writer, sections: [0, 3].map((key) => ({ key, bytes: runs })) }),
    encodeEntry({ stamp, layer: 'ground', sections: [{ key: 1, bytes: body }] }),
  ]
  let accepted = 0
  for (const { bytes, label } of mutations(entries, fuzzRuns(2000))) {
    const entry = decodeEntry(bytes)
    for (const section of entry?.sections ?? []) {
      const chunk = entry!.writer ? new Chunk() : Chunk.decode(section.bytes, entry!.stamp)
      if (entry!.writer) chunk.applyRuns(section.bytes, entry!.writer)
      const stored = chunk.encode()
      expect(Chunk.decode(stored.body, stored.stamp).values.join(), label).toBe(chunk.values.join())
      accepted++
    }
  }
  expect(accepted).toBeGreaterThan(0)
})
