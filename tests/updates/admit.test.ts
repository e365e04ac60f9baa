import { deflateRawSync } from 'node:zlib'
import { expect, test } from 'vitest'
import * as Y from 'yjs'
import { encodeEntry } from '../../shared/document/entry.ts'
import { formatOf } from '../../shared/document/format.ts'
import { seeded } from '../../shared/painting/random.ts'
import { admitUpdate } from '../../shared/updates/admit.ts'
import { finish } from '../../shared/updates/steps.ts'
import { openUpdates } from '../../shared/updates/stored-updates.ts'
import { contents, get, put, reopened, replicas, send, stateOf, upkeep } from '../document/replica.ts'
import { BREAKING, bytesOf, hex, info, repeated, updateOf } from './crafted.ts'

const admit = (server, update) => finish(admitUpdate(server.doc, update, upkeep(server).contentRule))

const TRUE = Uint8Array.of(120)
const text = (root, string) => [info(4), 1, root, string]
const value = (root, key, ...any) => [info(8, { key: true }), 1, root, key, 1, ...any]
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i))

test.each([
  ['the 18-byte update', BREAKING[0], 'empty'],
  ['the 7-byte update', BREAKING[1], 'empty'],
  ['an empty string', updateOf(6, text('t', '')), 'empty'],
  ['an empty deletion', bytesOf(0, 1, 6, 1, 0, 0), 'empty'],
  ['an update that is cut short', updateOf(6, text('t', 'abcdef')).slice(0, -3), 'cut short'],
  ['a struct that follows itself', updateOf(6, [info(4, { left: true }), 6, 0, 'a']), 'itself'],
  ['a client that is listed twice', bytesOf(2, 1, 6, 0, text('t', 'a'), 1, 6, 1, text('t', 'b'), 0), 'twice'],
  ['deletions that overlap', bytesOf(0, 1, 6, 2, 0, 9, 0, 9), 'out of order'],
  [
    'neighbours in two lists',
    updateOf(6, text('t', 'a'), text('u', 'b'), [info(4, { left: true, right: true }), 6, 0, 6, 1, 'c']),
    'different lists',
  ],
  [
    'a value ahead of another',
    updateOf(6, value('m', 'k', TRUE), [info(8, { right: true }), 6, 0, 1, TRUE]),
    'ahead',
  ],
  ['two live values for a key', updateOf(6, [info(8, { key: true }), 1, 'm', 'k', 2, TRUE, TRUE]), 'several'],
  ['a value with a prototype', updateOf(6, value('m', 'k', 118, 1, '__proto__', 116, 0)), 'prototype'],
  ['a deep value', updateOf(6, value('m', 'k', repeated(bytesOf(117, 1), 99), TRUE)), 'too deeply'],
  ['deep JSON', updateOf(6, [info(5), 1, 't', '['.repeat(9999) + ']'.repeat(9999)]), 'too deeply'],
  ['a subdocument', updateOf(6, [info(9), 1, 'a', 'id', 126]), 'subdocuments'],
  ['a newer format', updateOf(6, value('format', '3', TRUE)), 'newer format'],
  ['8 million structs', bytesOf(1, 8_000_000, 7, 0), '2,000,000 changes in one update'],
  [
    'a list of 8 million values',
    updateOf(6, value('m', 'k', 117, 8_000_000)),
    '2,000,000 changes in one update',
  ],
  ['8 million deletions', bytesOf(0, 1, 6, 8_000_000), '2,000,000 changes in one update'],
  ['8 million clients', bytesOf(8_000_000), '100,000 editing sessions'],
  [
    'structs that all want one place',
    bytesOf(1, 9000, 7, 0, repeated(hex('0101017801'), 9000), 0),
    'one place',
  ],
  ['roots without number', updateOf(6, ...times(5000, (i) => text(`t${i}`, 'a'))), '4,096 scripts'],
  [
    'types inside types',
    updateOf(6, [info(7), 1, 'a', 0], ...times(40, (i) => [info(7), 0, 6, i, 0])),
    'nesting',
  ],
])('%s is refused, and changes nothing', (_name, update, reason) => {
  const [server] = replicas(1)
  const before = stateOf(server)
  expect(() => admit(server, update)).toThrow(reason)
  expect(stateOf(server)).toEqual(before)
})

test('a struct that differs from the part of it that the room has is refused', () => {
  const [server] = replicas(1)
  Y.applyUpdate(server.doc, updateOf(6, text('t', 'ab')))
  expect(() => admit(server, updateOf(6, text('u', 'abcd')))).toThrow('differs')
  for (const slice of admit(server, updateOf(6, text('t', 'abcd'))).slices) Y.applyUpdate(server.doc, slice)
  expect(server.doc.getText('t').toJSON()).toBe('abcd')
})

test('a stamp that would freeze cells is refused, and deleting the format does not lower it', () => {
  const [client, server] = replicas(2)
  const writer = { stamp: 2 ** 40, client: 2, revision: 0 }
  client.doc
    .getArray('chunks')
    .push([encodeEntry({ stamp: writer.stamp, layer: 'ground', writer, sections: [] })])
  expect(() => admit(server, stateOf(client))).toThrow('too far ahead')
  client.doc.getMap('format').clear()
  expect(formatOf(reopened(client).doc)).toBe(1)
})

test('of an update that rests on something missing, the rest is taken and its deletions wait', () => {
  const [a, b, c, server] = replicas(4)
  put(a, 0, 0, 1)
  const unseen = Y.encodeStateVector(a.doc)
  put(a, 1, 0, 2)
  put(b, 2, 0, 3)
  send(b, a)
  a.doc.getMap('records').clear()
  send(a, c)
  const { slices, complete } = admit(server, Y.encodeStateAsUpdate(c.doc, unseen))
  for (const slice of slices) Y.applyUpdate(server.doc, slice)
  expect([complete, get(server, 1, 0), get(server, 2, 0)]).toEqual([false, 0, 3])
  expect(server.level.layers).toHaveLength(2)
  expect(server.doc.store.pendingStructs).toBeNull()
})

test('a large update of people who built on each other is cut into slices that each apply whole', () => {
  const [a, b, server] = replicas(3)
  for (let round = 0; round < 6; round++) {
    const [writer, reader] = round % 2 ? [a, b] : [b, a]
    writer.doc.transact(() => times(4000, (i) => writer.doc.getMap('notes').set(`key ${i}`, round)))
    put(writer, round, 0, round + 1)
    send(writer, reader)
  }
  const slices = [...admit(server, stateOf(a)).slices]
  expect(slices.length).toBeGreaterThan(2)
  for (const slice of slices) {
    Y.applyUpdate(server.doc, slice)
    expect(server.doc.store.pendingStructs ?? server.doc.store.pendingDs).toBeNull()
  }
  expect(server.doc.getMap('notes').toJSON()).toEqual(a.doc.getMap('notes').toJSON())
  expect(contents(server)).toEqual(contents(a))
})

test.each([0, 1])(
  'stored updates with breaking update %i open with all the good work, even in one update',
  (i) => {
    const [a] = replicas(1)
    put(a, 0, 0, 1)
    const [first, seen] = [stateOf(a), Y.encodeStateVector(a.doc)]
    put(a, 1, 0, 2)
    upkeep(a).fold()
    const later = Y.encodeStateAsUpdate(a.doc, seen)
    const whole = stateOf(a)
    const together = bytesOf(whole[0] + 1, BREAKING[i].subarray(1, i ? -1 : -5), whole.subarray(1))
    for (const updates of [[first, BREAKING[i], later], [later, BREAKING[i], hex('01'), first], [together]]) {
      const { doc, recovered } = openUpdates(updates)
      expect(recovered).toBe(true)
      expect(contents(reopened({ doc }))).toEqual(contents(a))
      expect(admit(replicas(9)[8], stateOf({ doc })).complete).toBe(true)
    }
    expect(openUpdates([first, later]).recovered).toBe(false)
  },
)

test('a chunk that inflates without end is refused, and so are countless chunks for one place', () => {
  const withChunks = (count, inflated) => {
    const [client] = replicas(1)
    const entry = encodeEntry({
      stamp: 1,
      layer: 'ground',
      sections: [{ key: 0, bytes: deflateRawSync(inflated) }],
    })
    client.doc.getArray('chunks').push(times(count, () => entry))
    return () => admit(replicas(2)[1], stateOf(client))
  }
  expect(withChunks(2, Buffer.alloc(100))).not.toThrow()
  expect(withChunks(1, Buffer.alloc(10_000_000))).toThrow('larger than')
  expect(withChunks(600, Buffer.alloc(100))).toThrow('one place')
})

test('people who type, delete and undo in one text at once are always admitted', () => {
  const random = seeded(3)
  const upTo = (end) => Math.floor(random() * end)
  const [server, ...people] = replicas(4)
  const undos = people.map(({ doc }) => new Y.UndoManager(doc.getText('t'), { captureTimeout: 0 }))
  for (let step = 0; step < 1500; step++) {
    const i = upTo(3)
    const [person, letters] = [people[i], people[i].doc.getText('t')]
    const type = () => letters.insert(upTo(Math.min(letters.length, 6) + 1), 'abc'.slice(upTo(3)))
    const hand = () => {
      const admitted = admit(server, Y.encodeStateAsUpdate(person.doc, Y.encodeStateVector(server.doc)))
      for (const slice of admitted.slices) Y.applyUpdate(server.doc, slice)
      admitted.verify()
      Y.applyUpdate(person.doc, stateOf(server), 'server')
    }
    const erase = () => letters.length > 4 && letters.delete(upTo(3), 2)
    ;[type, type, type, erase, () => undos[i].undo(), () => undos[i].redo(), hand][upTo(7)]()
  }
  expect(server.doc.getText('t').length).toBeGreaterThan(100)
})
