import { test } from 'vitest'
import * as Y from 'yjs'
import { openDocument, createDocument } from '../../shared/document/stored.ts'
import { readRect } from '../../shared/level/cells.ts'
import { Area } from '../../shared/painting/area.ts'
import { seeded } from '../../shared/painting/random.ts'
import { detailed, largeLevel, milliseconds, percentile, report } from './bench.ts'
import { upkeep } from '../document/replica.ts'

function used() {
  for (let i = 0; i < 2; i++) globalThis.gc()
  return (process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers) / 1e6
}

const keyed = (doc, side, valueAt) =>
  doc.transact(() => {
    const map = doc.getMap('cells')
    for (let i = 0; i < side * side; i++) map.set(`${i % side},${Math.floor(i / side)}`, valueAt(i))
  })

async function median(runs, work) {
  const times = []
  for (let i = 0; i < runs; i++) times.push(await work())
  return percentile(times, 0.5)
}

test('opening a detailed 1024×1024 layer and reading every cell', async () => {
  const { level } = await largeLevel(1024, 1)
  const values = detailed(1024)
  const ours = createDocument(level)
  const theirs = ((doc) => (keyed(doc, 1024, (i) => values[i]), Y.encodeStateAsUpdate(doc)))(new Y.Doc())
  const openOurs = () =>
    ((document) => (readRect(document.level.cells, 'layer0', level.bounds), document))(openDocument(ours))
  const openTheirs = () => ((doc) => (Y.applyUpdate(doc, theirs), doc))(new Y.Doc())
  const kept = []
  const memory = (open) => ((before) => (kept.push(open()), used() - before))(used())
  report('Open 1024², size', 'MB', ours.length / 1e6, theirs.length / 1e6, 'Y.Map')
  report(
    'Open 1024², time',
    'ms',
    await median(5, () => milliseconds(openOurs)),
    await median(3, () => milliseconds(openTheirs)),
    'Y.Map',
  )
  report('Open 1024², memory', 'MB', memory(openOurs), memory(openTheirs), 'Y.Map')
})

test('filling 512×512 until a peer has it', async () => {
  const { level } = await largeLevel(512, 1)
  const state = createDocument({ ...level, cells: { keys: () => [], chunk: () => undefined } })
  const ours = await median(5, () => {
    const [a, b] = [openDocument(state), openDocument(state)]
    a.doc.on('update', (update) => Y.applyUpdate(b.doc, update))
    return milliseconds(
      () => (
        a.paintRuns('layer0', Area.ofRect(level.bounds).runs(3)),
        readRect(b.level.cells, 'layer0', level.bounds)
      ),
    )
  })
  const theirs = await median(3, () => {
    const [a, b] = [new Y.Doc(), new Y.Doc()]
    a.on('update', (update) => Y.applyUpdate(b, update))
    return milliseconds(() => keyed(a, 512, () => 3))
  })
  report('Fill 512²', 'ms', ours, theirs, 'Y.Map')
})

test('a 128×128 room after 100,000 and 1,000,000 edits by 8 people', async () => {
  const state = createDocument((await largeLevel(128, 1)).level)
  const [server, ...people] = Array.from({ length: 9 }, () => openDocument(state))
  const random = seeded(4)
  const share = (from, to) =>
    Y.applyUpdate(to.doc, Y.encodeStateAsUpdate(from.doc, Y.encodeStateVector(to.doc)))
  const edit = (count) => {
    for (let done = 0; done < count; done += 2000) {
      for (const one of people) {
        for (let i = 0; i < 250; i++)
          one.paint('layer0', [
            {
              x: Math.floor(random() * 128),
              y: Math.floor(random() * 128),
              value: 1 + Math.floor(random() * 47),
            },
          ])
        share(one, server)
      }
      upkeep(server).fold()
      for (const one of people) share(server, one)
    }
  }
  async function after(count) {
    edit(count - 20_000)
    const cost = (await milliseconds(() => edit(20_000))) / 20
    const bytes = Y.encodeStateAsUpdate(server.doc)
    return {
      cost,
      size: bytes.length / 1000,
      open: await median(21, () =>
        milliseconds(() => readRect(openDocument(bytes).level.cells, 'layer0', server.level.bounds)),
      ),
    }
  }
  const [early, late] = [await after(100_000), await after(900_000)]
  for (const [key, unit] of [
    ['size', 'kB'],
    ['open', 'ms'],
    ['cost', 'µs'],
  ])
    report(`After 1,000,000 edits, ${key}`, unit, late[key], early[key], 'after 100,000')
})
