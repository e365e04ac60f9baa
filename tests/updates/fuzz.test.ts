import { expect, test } from 'vitest'
import * as Y from 'yjs'
import { LevelDocument } from '../../shared/document/level-document.ts'
import { makeObject } from '../../shared/level/object.ts'
import { admitUpdate } from '../../shared/updates/admit.ts'
import { finish } from '../../shared/updates/steps.ts'
import { openUpdates } from '../../shared/updates/stored-updates.ts'
import { contents, put, replicas, stateOf, sync, upkeep } from '../document/replica.ts'
import { fuzzRuns, mutations } from '../setup/mutate.ts'
import { BREAKING } from './crafted.ts'

const UPDATES_A_ROOM = 12

/** A room with some history, and honest updates to it of every kind. All ids are small, so that damage hits them. */
function history() {
  const [base, a, b] = replicas(3)
  const creator = new Y.Doc()
  creator.clientID = 9
  for (const root of ['format', 'records'])
    for (const [key, value] of base.doc.getMap(root)) creator.getMap(root).set(key, value)
  const [ann, bo] = [a, b].map(({ doc: { clientID } }) => {
    const document = new LevelDocument(openUpdates([Y.encodeStateAsUpdate(creator)]).doc)
    document.doc.clientID = clientID
    return document
  })
  const work = (document, n) => [
    () => put(document, n, 0, n + 1),
    () => document.updateLayer('ground', { name: `Ground ${n}` }),
    () => document.doc.getText('script:a').insert(n % 3, `line ${n};`),
    () => document.doc.getText('script:a').delete(1, 2),
    () => document.addObject('things', makeObject({ id: `object${n}`, x: n })),
    () => document.doc.getMap('notes').set('list', Y.Array.from([n, { deep: [n] }])),
    () => document.doc.getMap('notes').set('map', new Y.Map([['n', n]])),
    () => put(document, n, 1, n + 2),
    () => upkeep(document).fold(),
  ]
  for (const edit of [...work(ann, 0), ...work(bo, 3)]) edit()
  sync(ann, bo)
  const [start, seen] = [stateOf(ann), Y.encodeStateVector(ann.doc)]
  const samples = [...BREAKING]
  for (const [n, document] of [ann, bo, ann].entries()) {
    for (const edit of work(document, n + 4)) {
      edit()
      samples.push(Y.encodeStateAsUpdate(document.doc, seen))
    }
    if (n === 1) sync(ann, bo)
  }
  return { start, samples: [...samples, stateOf(ann)] }
}

function open(updates) {
  const { doc, recovered } = openUpdates(updates)
  return { document: new LevelDocument(doc), recovered }
}

const everything = (document) => ({
  level: contents(document),
  script: document.doc.getText('script:a').toJSON(),
  notes: document.doc.getMap('notes').toJSON(),
  clocks: Y.encodeStateVector(document.doc),
})

function* rooms(runs) {
  const { start, samples } = history()
  const all = [...mutations(samples, fuzzRuns(runs))]
  for (let first = 0; first < all.length; first += UPDATES_A_ROOM)
    yield { start, damaged: all.slice(first, first + UPDATES_A_ROOM) }
}

test(
  'after any update a room opens, from memory and from the store, and all replicas agree',
  { timeout: fuzzRuns(60_000) },
  () => {
    const counts = { admitted: 0, refused: 0 }
    for (const { start, damaged } of rooms(1500)) {
      const [server, bystander] = [open([start]).document, open([start]).document]
      const stored = [start]
      server.doc.on('update', (update) => {
        stored.push(update)
        Y.applyUpdate(bystander.doc, update)
      })
      for (const { bytes, label } of damaged) {
        let admitted
        try {
          admitted = finish(admitUpdate(server.doc, bytes, upkeep(server).contentRule))
        } catch {
          counts.refused++
          continue
        }
        counts.admitted++
        for (const slice of admitted.slices) Y.applyUpdate(server.doc, slice)
        try {
          admitted.verify()
        } catch {
          // The server throws this document away, with nothing of the update stored or sent.
          break
        }
        expect(server.doc.store.pendingStructs ?? server.doc.store.pendingDs, label).toBeNull()
        upkeep(server).numberNewItems()
        upkeep(server).fold()
        const [fromStore, fromMemory] = [open(stored), open([stateOf(server)])]
        expect([fromStore.recovered, fromMemory.recovered], label).toEqual([false, false])
        const expected = everything(server)
        for (const replica of [bystander, fromStore.document, fromMemory.document])
          expect(everything(replica), label).toEqual(expected)
      }
    }
    expect(Math.min(counts.admitted, counts.refused)).toBeGreaterThan(150)
  },
)

test(
  'whatever was stored unchecked, the room opens and can be written again',
  { timeout: fuzzRuns(60_000) },
  () => {
    let recoveries = 0
    for (const { start, damaged } of rooms(1200)) {
      const { document, recovered } = open([start, ...damaged.map(({ bytes }) => bytes)])
      const again = open([stateOf(document)])
      expect(again.recovered, damaged[0].label).toBe(false)
      if (!recovered) continue
      recoveries++
      expect(everything(again.document), damaged[0].label).toEqual(everything(document))
    }
    expect(recoveries).toBeGreaterThan(50)
  },
)
