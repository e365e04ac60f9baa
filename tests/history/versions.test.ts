import { expect, test } from 'vitest'
import * as Y from 'yjs'
import { openDocument } from '../../shared/document/stored.ts'
import { packUpdates } from '../../shared/history/held-version.ts'
import { LARGE_LOSS } from '../../shared/history/loss.ts'
import { UpdateLog } from '../../shared/history/update-log.ts'
import { VersionKeeper } from '../../shared/history/version-keeper.ts'
import { VersionOutbox } from '../../shared/history/version-outbox.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { allObjects } from '../../shared/level/extent.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { packLevel, unpackLevel } from '../../shared/level/level.ts'
import { makeObject } from '../../shared/level/object.ts'
import { difference } from '../../shared/merging/difference.ts'
import { Area } from '../../shared/painting/area.ts'
import { serve } from '../setup/server.ts'

const block = (width, height, y = 0) => Area.ofRect({ x: 0, y, width, height })
const noStore = { all: async () => [], put: async () => {}, remove: async () => {} }

/** Someone who keeps versions, in a room of their own. */
async function editing(server) {
  const room = await server.create({ template: 'topdown', cols: 32, rows: 32 })
  const ann = await room.join()
  const outbox = new VersionOutbox(ann.connection, noStore, [])
  const keeper = new VersionKeeper(ann.connection, outbox, () => 'Ann')
  const { document } = ann
  const [ground, things] = [makeLayer('tile'), makeLayer('object')]
  for (const layer of [ground, things]) document.addLayer(layer)
  document.paintRuns(ground.id, block(32, 16).runs(5))
  for (let count = 0; count < 12; count++) document.addObject(things.id, makeObject())
  await ann.saved()
  /** Newest first, without the first one. */
  async function versions() {
    ann.connect()
    await ann.saved()
    await outbox.send()
    const listed = (await (await room.get('/versions')).json()).slice(0, -1)
    const levelOf = async (id) =>
      openDocument(new Uint8Array(await (await room.get(`/versions/${id}`)).arrayBuffer())).level
    return Promise.all(listed.map(async (version) => ({ ...version, level: await levelOf(version.id) })))
  }
  return { room, ann, document, keeper, ground: ground.id, things: things.id, versions }
}

const removeObjects = ({ document }, count) =>
  document.history.step(() =>
    allObjects(document.level)
      .slice(-count)
      .forEach(({ id }) => document.removeObject(id)),
  )

const LOSSES = {
  erasing: ({ document, ground }) => document.paintRuns(ground, block(32, 8).runs(0)),
  'painting over': ({ document, ground }) => document.paintRuns(ground, block(32, 8).runs(6)),
  'a long stroke': ({ document, ground }) => {
    document.history.begin()
    for (let y = 0; y < 16; y++) document.paintRuns(ground, block(32, 1, y).runs(0))
    document.history.end()
  },
  'deleting a layer': ({ document, ground }) => document.removeLayer(ground),
  'deleting a tileset': ({ document }) => document.removeTileset(0),
  'deleting objects': (person) => removeObjects(person, LARGE_LOSS.objects),
}

test.for(['online', 'offline'])('each large loss keeps the map as it was just before, %s', async (where) => {
  const server = await serve()
  for (const [name, lose] of Object.entries(LOSSES)) {
    const person = await editing(server)
    if (where === 'offline') person.ann.disconnect()
    person.document.paint(person.ground, [{ x: 1, y: 1, value: 9 }])
    const before = unpackLevel(packLevel(person.document.level))
    lose(person)
    const kept = (await person.versions()).filter(({ reason }) => reason === 'delete')
    expect(
      kept.map(({ level }) => difference(level, before)),
      name,
    ).toMatchObject([{ cells: 0, parts: 0 }])
  }
})

test('ordinary edits keep no version; an undo of much, and wiping out a small layer, do', async () => {
  const person = await editing(await serve())
  const { document, ground, versions } = person
  const [sketch, empty] = [makeLayer('tile'), makeLayer('tile')]
  for (const layer of [sketch, empty]) document.addLayer(layer)
  document.removeLayer(empty.id)
  document.paintRuns(sketch.id, block(3, 1).runs(1))
  document.paintRuns(ground, block(10, 10).runs(0))
  removeObjects(person, 2)
  document.paintRuns(ground, block(32, 16, 16).runs(7))
  expect(await versions()).toEqual([])
  document.history.undo()
  document.paintRuns(sketch.id, block(32, 32).runs(0))
  const cells = (await versions()).map(({ level }) => [
    cellAt(level.cells, ground, 0, 20),
    cellAt(level.cells, sketch.id, 0, 0),
  ])
  expect(cells).toEqual([
    [0, 1],
    [7, 1],
  ])
})

test('a loss with a reason keeps one version, also when the socket closes before the server hears', async () => {
  const server = await serve()
  const { document, keeper, ground, versions } = await editing(server)
  server.child.kill('SIGSTOP')
  keeper.keepBefore('clear')
  document.removeLayer(ground)
  await server.stop('SIGKILL')
  await server.again()
  const [kept, ...others] = await versions()
  expect([kept.reason, cellAt(kept.level.cells, ground, 0, 0), others]).toEqual(['clear', 5, []])
})

test('more versions at once than the server lets wait are all kept', async () => {
  const { document, keeper, ground, versions } = await editing(await serve())
  const values = Array.from({ length: 12 }, (_, i) => 20 + i)
  for (const value of values) {
    document.paint(ground, [{ x: 0, y: 0, value }])
    keeper.keepBefore('clear')
  }
  const kept = async () => (await versions()).map(({ level }) => cellAt(level.cells, ground, 0, 0))
  await expect.poll(kept).toEqual(expect.arrayContaining(values))
})

test("a program's edit waits for its version while the server is busy with others", async () => {
  const server = await serve()
  const { ann, ground, versions } = await editing(server)
  const states = new Set<string>()
  ann.connection.onChange(() => states.add(ann.connection.state))
  // So that the requests arrive faster than they are met.
  server.child.kill('SIGSTOP')
  for (let count = 0; count < 8; count++) ann.connection.checkpoint('script')
  ann.paint(ground, [{ x: 0, y: 0, value: 9 }])
  for (let count = 0; count < 12; count++) ann.connection.checkpoint('push')
  ann.paint(ground, [{ x: 0, y: 0, value: 0 }])
  server.child.kill('SIGCONT')
  const [{ reason, level }] = await versions()
  expect([reason, cellAt(level.cells, ground, 0, 0)]).toEqual(['push', 9])
  expect(states).toContain('offline')
})

test("a loss made offline keeps a teammate's work of the meantime too", async () => {
  const { room, ann, document, ground, versions } = await editing(await serve())
  const bo = await room.join()
  ann.disconnect()
  document.removeLayer(ground)
  bo.paint(ground, [{ x: 0, y: 0, value: 8 }])
  await bo.saved()
  expect((await versions()).map(({ reason, level }) => [reason, cellAt(level.cells, ground, 0, 0)])).toEqual([
    ['delete', 5],
    ['merge', 8],
  ])
})

test('a sent version is kept once, is dated back only if named, and must be a map from an editor', async () => {
  const server = await serve()
  const { room, ann, document, ground } = await editing(server)
  const state = () => packUpdates([Y.encodeStateAsUpdate(ann.doc)])
  const put = (path, body = state(), key = room.keys.edit) =>
    server.api(`${room.path}/versions/${path}`, key, { method: 'PUT', body })
  expect((await put('a?reason=clear&age=99999999')).status).toBe(201)
  document.removeLayer(ground)
  for (const attempt of [1, 2])
    expect((await put(`b?reason=named&name=Try${attempt}&age=99999999&author=Ann`)).status).toBe(201)
  expect((await put('c?reason=clear', state(), room.keys.view)).status).toBe(403)
  expect((await put('c?reason=created')).status).toBe(400)
  for (const body of [new Uint8Array(), state().subarray(0, 50), packUpdates([Uint8Array.of(0, 0)])])
    expect(await (await put('c?reason=clear', body)).json()).toMatchObject({ error: { code: 'bad-version' } })
  expect(await (await room.get('/versions')).json()).toMatchObject([
    { id: 'a' },
    { id: 'b', name: 'Try1', authors: ['Ann'] },
    { reason: 'created' },
  ])
})

test('an instant stays as it was while the log is rewritten', () => {
  const doc = new Y.Doc()
  const log = new UpdateLog(doc)
  const write = (value) => doc.getMap('values').set('one', [value, 'x'.repeat(500_000)])
  const moments = Array.from({ length: 12 }, (_, value) => (write(value), log.now()))
  const read = (moment) => {
    const copy = new Y.Doc()
    for (const update of moment.updates()) Y.applyUpdate(copy, update)
    return copy.getMap<unknown[]>('values').get('one')![0]
  }
  expect(moments.map(read)).toEqual([...moments.keys()])
  expect(log.now().updates().length).toBeLessThan(6)
})
