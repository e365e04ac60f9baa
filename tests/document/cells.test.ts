import { expect, test } from 'vitest'
import { chunkKeyAt, readRect } from '../../shared/level/cells.ts'
import { blankLevel, get, put, reopened, replicas, send, stateOf, sync, upkeep } from './replica.ts'

const fill = (document, side, value) =>
  document.paintRuns(
    'ground',
    Array.from({ length: side }, (_, y) => ({ x: 0, y, length: side, value })),
  )

test('a fold takes every patch in the chunks that it rewrites', () => {
  const [document] = replicas(1)
  for (let i = 0; i < 1000; i++) put(document, (i % 10) * 32, 0, i + 1)
  upkeep(document).fold(5)
  expect(upkeep(document).unfoldedPatches).toBe(500)
})

test('a cell does not flip back when the losing patch arrives after the winner was folded', () => {
  const [a, b, server] = replicas(3)
  put(a, 1, 1, 5)
  put(b, 1, 1, 6)
  send(b, server)
  upkeep(server).fold()
  send(server, a)
  expect(get(a, 1, 1)).toBe(6)
  sync(server, a, b)
  upkeep(server).fold()
  sync(server, a, b)
  expect([a, b, server].map((document) => get(document, 1, 1))).toEqual([6, 6, 6])
})

test("a restored backup's fold and a returning client's fold of one chunk both survive", () => {
  const [a, b, server] = replicas(3)
  const backup = reopened(server)
  put(a, 1, 1, 5)
  send(a, server)
  upkeep(server).fold()
  send(server, a)
  put(b, 2, 2, 6)
  send(b, backup)
  upkeep(backup).fold()
  sync(backup, a, b)
  expect(upkeep(backup).unfoldedPatches).toBe(1)
  upkeep(backup).fold()
  sync(backup, a, b)
  for (const document of [a, b, reopened(backup)])
    expect([get(document, 1, 1), get(document, 2, 2)]).toEqual([5, 6])
})

test.each([7, 5])("undo never erases a teammate's later paint of %i, even before hearing of it", (value) => {
  const [a, b] = replicas(2)
  put(b, 1, 1, 5)
  send(b, a)
  put(a, 1, 1, value)
  b.history.undo()
  expect(get(b, 1, 1)).toBe(0)
  sync(a, b)
  expect([get(a, 1, 1), get(b, 1, 1)]).toEqual([value, value])
})

test('undo and redo walk through several paints of one cell, across folds', () => {
  const [a, server] = replicas(2)
  const seen = []
  for (const value of [1, 2, 3]) put(a, 0, 0, value)
  for (const move of ['undo', 'undo', 'undo', 'redo', 'redo', 'undo', 'redo', 'redo']) {
    a.history[move]()
    send(a, server)
    upkeep(server).fold()
    send(server, a)
    seen.push(get(server, 0, 0))
  }
  expect(seen).toEqual([2, 1, 0, 1, 2, 1, 2, 3])
})

test('two offline people who paint one untouched chunk both keep their edit', () => {
  const [a, b] = replicas(2)
  put(a, -100_000, 100_000, 1)
  put(b, -99_999, 100_000, 2)
  sync(a, b)
  expect([get(a, -99_999, 100_000), get(b, -100_000, 100_000)]).toEqual([2, 1])
})

test('a cancelled gesture leaves neither cells nor a step behind', () => {
  const [a] = replicas(1)
  put(a, 0, 0, 1)
  a.history.begin()
  put(a, 0, 0, 2)
  put(a, 1, 0, 2)
  a.history.cancel()
  expect([get(a, 0, 0), get(a, 1, 0)]).toEqual([1, 0])
  a.history.undo()
  expect([get(a, 0, 0), a.history.canUndo]).toEqual([0, false])
})

test('200 refills leave a document about the size of one', () => {
  const [a, server] = replicas(2)
  const sizes = Array.from({ length: 200 }, (_, i) => {
    fill(a, 128, 1 + (i % 7))
    send(a, server)
    upkeep(server).fold()
    send(server, a)
    return stateOf(server).length
  })
  expect(sizes.at(-1)).toBeLessThan(sizes[0] * 1.2)
})

test('a large fill is folded a little at a time, and the folds report no change', () => {
  const [a, server] = replicas(2)
  fill(a, 512, 3)
  send(a, server)
  const rect = { x: 0, y: 0, width: 512, height: 512 }
  const before = readRect(a.level.cells, 'ground', rect)
  const changes = []
  for (const document of [a, upkeep(server)]) document.onChange((change) => changes.push(change))
  let folds = 1
  while (upkeep(server).fold(64)) folds++
  send(server, a)
  expect([folds, changes]).toEqual([4, []])
  expect(Buffer.from(readRect(reopened(a).level.cells, 'ground', rect)).equals(Buffer.from(before))).toBe(
    true,
  )
})

test('a change names its chunks and says whose it is', () => {
  const [a, b] = replicas(2)
  const changes = []
  for (const document of [a, b]) document.onChange((change) => changes.push(change))
  put(a, 40, -1, 1)
  send(a, b)
  const chunks = new Map([['ground', new Set([chunkKeyAt(40, -1)])]])
  expect(changes).toEqual([
    { local: true, meta: false, chunks },
    { local: false, meta: false, chunks },
  ])
})

test('painting stops at the bounds, and a resize keeps what falls outside them', () => {
  const [a] = replicas(1, blankLevel({ bounds: { x: 0, y: 0, width: 4, height: 4 } }))
  fill(a, 8, 1)
  a.updateMap({ bounds: { x: 0, y: 0, width: 2, height: 2 } })
  a.updateMap({ bounds: { x: 0, y: 0, width: 8, height: 8 } })
  expect([get(a, 3, 3), get(a, 4, 3)]).toEqual([1, 0])
})

test('a bad edit is refused by name and changes nothing', () => {
  const [a] = replicas(1)
  expect(() =>
    a.paint('ground', [
      { x: 0, y: 0, value: 1 },
      { x: 0.5, y: 0, value: 1 },
    ]),
  ).toThrow('whole numbers')
  expect(() => a.paint('things', [{ x: 0, y: 0, value: 1 }])).toThrow('no layer “things”')
  expect(() => put(a, 2 ** 21, 0, 1)).toThrow('The limit is 1,048,576')
  expect([get(a, 0, 0), a.history.canUndo]).toEqual([0, false])
})
