import { once } from 'node:events'
import { join } from 'node:path'
import Database from 'libsql'
import { expect, test } from 'vitest'
import * as Y from 'yjs'
import { pack } from '../../server/storage/packed-updates.ts'
import { limits } from '../../shared/level/limits.ts'
import { serve } from '../setup/server.ts'
import { rawSocket, sync } from '../setup/socket.ts'
import { BREAKING, bytesOf, hex, info, repeated } from '../updates/crafted.ts'

const MB = 1024 * 1024
const presence = (update) => bytesOf(1, update.length, update)

/** Sends a message, and resolves with the code and the reason that its socket is closed with. */
async function refusalOf(server, room, role, message) {
  const { socket } = await rawSocket(server, room, { key: room.keys[role] })
  socket.send(message)
  const [code, reason] = await once(socket, 'close')
  return `${code} ${reason}`
}

/** Starts a frame that declares more than is ever sent. */
function sendUnfinished(socket, declared, sent) {
  const header = Buffer.from([0x82, 0xff, ...Buffer.alloc(12)])
  header.writeUInt32BE(declared, 6)
  socket.on('error', () => {})
  socket._socket.write(header)
  return new Promise((done) => socket._socket.write(sent, done))
}

test('updates that would break a room are refused, and it opens and exports after a restart', async () => {
  const server = await serve()
  const room = await server.create()
  for (const update of BREAKING) expect(await refusalOf(server, room, 'edit', sync(1, update))).toBe('4400 ')
  await server.stop()
  await server.again()
  expect((await room.get('/export')).status).toBe(200)
  expect((await room.join()).cell('board', 6, 12)).toBe(9)
})

test.each([0, 1])(
  'a room that was stored with breaking update %i is recovered, and stored sound',
  async (i) => {
    const first = await serve()
    const room = await first.create({ template: 'topdown' })
    const ann = await room.join()
    ann.paint('ground', [{ x: 1, y: 1, value: 7 }])
    await ann.saved()
    const seen = Y.encodeStateVector(ann.doc)
    ann.disconnect()
    ann.paint('ground', [{ x: 2, y: 1, value: 8 }])
    await first.stop()
    const database = new Database(join(first.data, 'tileroom.db'))
    for (const [seq, update] of [BREAKING[i], Y.encodeStateAsUpdate(ann.doc, seen)].entries())
      database
        .prepare('INSERT INTO updates VALUES (?, ?, ?)')
        .run(room.id, 1000 + seq, Buffer.from(pack([update])))
    database.close()

    const second = await first.again()
    expect((await room.get('/export')).status).toBe(200)
    const bo = await room.join()
    expect([bo.cell('ground', 1, 1), bo.cell('ground', 2, 1)]).toEqual([7, 8])
    expect((await room.get('/level')).status).toBe(200)
    await second.stop()
    expect(second.log()).toContain('recovered')
    const third = await first.again()
    expect((await room.join()).cell('ground', 2, 1)).toBe(8)
    expect(third.log()).not.toContain('recovered')
  },
)

test('messages past a limit are refused by its name', async () => {
  const server = await serve()
  const room = await server.create()
  const refusal = (role, message) => refusalOf(server, room, role, message)
  const items = bytesOf(1, 8_000_000, 7, 0, repeated(hex('0101017801'), 8_000_000), 0)
  expect(await refusal('edit', sync(1, items))).toMatch(/^4413 The limit is 2,000,000 changes in one update/)
  const clients = (count) => sync(0, bytesOf(count, repeated(hex('0101'), count)))
  expect(await refusal('view', clients(8_000_000))).toMatch(
    /^1009 The limit is 4,194,304 bytes in one viewer's/,
  )
  expect(await refusal('view', clients(1_000_000))).toMatch(/^4413 The limit is 100,000 editing sessions/)
  const entries = (count, json) =>
    presence(
      bytesOf(
        count,
        Array.from({ length: count }, (_, clock) => bytesOf(7, clock, json)),
      ),
    )
  for (const message of [entries(50_000, '0'), entries(100, JSON.stringify('x'.repeat(1000)))])
    expect(await refusal('view', message)).toMatch(/^4413 The limit is 65,536 bytes in one person's presence/)

  const bot = await room.join()
  bot.doc.getMap('notes').set('list', Array.from({ length: limits.updateItems + 1 }))
  await expect(bot.saved()).rejects.toThrow('Export your copy to keep it. The limit is 2,000,000 changes')
})

test("unfinished frames share one bound, and viewers' go before an editor's", async () => {
  const server = await serve()
  const room = await server.create()
  const viewer = await rawSocket(server, room, { key: room.keys.view })
  await sendUnfinished(viewer.socket, 128 * MB, Buffer.alloc(1))
  expect(await viewer.closed).toBe(1009)

  const patient = await rawSocket(server, room, { key: room.keys.view })
  await sendUnfinished(patient.socket, 4 * MB, Buffer.alloc(3 * MB))
  const editors = []
  for (const size of [120, 100, 50]) {
    editors.push(await rawSocket(server, room))
    await sendUnfinished(editors.at(-1).socket, 128 * MB, Buffer.alloc(size * MB))
  }
  expect([await patient.closed, await editors[0].closed]).toEqual([1006, 1006])
  await (await room.join()).saved()
  expect(editors.map(({ socket }) => socket.readyState === socket.OPEN)).toEqual([false, true, true])
})

test('an update that Yjs would work at without end is stopped, and the room goes on as it was saved', async () => {
  const server = await serve()
  const room = await server.create()
  const bot = await room.join()
  // Each of the second client's letters is compared with nearly all of the first one's.
  const count = 60_000
  const letters = (client, leftOf) =>
    Array.from({ length: count }, (_, i) =>
      leftOf(i) < 0 ? bytesOf(info(3), 1, 'x', 0) : bytesOf(info(3, { left: true }), client, leftOf(i), 0),
    )
  const editor = await rawSocket(server, room)
  editor.socket.send(
    sync(
      1,
      bytesOf(
        1,
        count,
        1,
        0,
        letters(1, (i) => i - 1),
        0,
      ),
    ),
  )
  expect(await editor.settled()).toBe('saved')
  bot.paint('board', [{ x: 2, y: 2, value: 4 }])
  const endless = bytesOf(
    1,
    count,
    2,
    0,
    letters(1, (i) => i),
    0,
  )
  expect(await refusalOf(server, room, 'edit', sync(1, endless))).toContain(
    'milliseconds for one step of an update',
  )
  await bot.saved()
  const newcomer = await room.join()
  expect([newcomer.cell('board', 2, 2), newcomer.doc.getArray('x').length]).toEqual([4, count])
})

test('a large offline edit goes in over several turns, and is called saved only once all of it is', async () => {
  const server = await serve()
  const room = await server.create({ template: 'infinite' })
  const [ann, bo] = [await room.join(), await room.join()]
  ann.disconnect()
  ann.paint('ground', [{ x: 0, y: 100, value: 5 }])
  ann.doc.transact(() => {
    for (let i = 0; i < 25_000; i++) ann.doc.getMap('notes').set(`note ${i}`, i)
  })
  ann.paint('ground', [{ x: 199, y: 224, value: 5 }])
  let updates = 0
  bo.doc.on('update', (update) => (updates += Number(Y.parseUpdateMeta(update).to.has(ann.doc.clientID))))
  ann.connect()
  await ann.saved()
  await expect.poll(() => updates).toBe(3)
  for (const one of [ann, bo]) one.leave()
  await server.stop('SIGKILL')
  await server.again()
  const later = await room.join()
  expect([later.cell('ground', 0, 100), later.cell('ground', 199, 224)]).toEqual([5, 5])
})

test('in a room full of viewers the owner and an editor get in, and the latest viewers are told that it is full', async () => {
  const server = await serve()
  const room = await server.create()
  const viewers = []
  while (viewers.length < limits.connections)
    viewers.push(await rawSocket(server, room, { key: room.keys.view }))
  await expect(room.join('view')).rejects.toThrow('as many people')
  for (const role of ['owner', 'edit']) expect((await room.join(role)).connection.role).toBe(role)
  expect(await Promise.all(viewers.slice(-2).map(({ closed }) => closed))).toEqual([4429, 4429])
  expect(viewers.filter(({ socket }) => socket.readyState === socket.OPEN)).toHaveLength(
    limits.connections - 2,
  )
})

test("a viewer cannot take over an editor's presence", async () => {
  const server = await serve()
  const room = await server.create()
  const [ann, bo] = [await room.join(), await room.join()]
  const seen = () => bo.connection.awareness.getStates().get(ann.doc.clientID)?.name
  ann.connection.awareness.setLocalState({ name: 'Ann' })
  await expect.poll(seen).toBe('Ann')
  const viewer = await rawSocket(server, room, { key: room.keys.view })
  viewer.shake()
  viewer.socket.send(presence(bytesOf(1, ann.doc.clientID, 2 ** 40, '{"name":"Other"}')))
  await viewer.settled()
  ann.connection.awareness.setLocalState({ name: 'Ann again' })
  await expect.poll(seen).toBe('Ann again')
})

test('text whose order would depend on arrival is refused, and is neither stored nor sent on', async () => {
  const server = await serve()
  const room = await server.create()
  const bot = await room.join()
  bot.doc.getText('t').insert(0, 'abc')
  await bot.saved()
  const { clientID } = bot.doc
  const backwards = bytesOf(
    1,
    1,
    6,
    0,
    info(4, { left: true, right: true }),
    clientID,
    2,
    clientID,
    0,
    'x',
    0,
  )
  expect(await refusalOf(server, room, 'edit', sync(1, backwards))).toBe('4400 ')
  await bot.saved()
  for (const one of [bot, await room.join()]) expect(one.doc.getText('t').toJSON()).toBe('abc')
})
