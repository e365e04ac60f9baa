import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { LevelDocument } from '../../shared/document/level-document.ts'
import { packLevel } from '../../shared/level/level.ts'
import { serve } from '../setup/server.ts'
import { rawSocket, sync } from '../setup/socket.ts'
import { upkeep } from '../document/replica.ts'

test('text, empty and truncated frames close only their own socket', async () => {
  const server = await serve()
  const room = await server.create()
  const bystander = await room.join()
  for (const frame of [
    'hello',
    Uint8Array.of(),
    Uint8Array.of(0, 1, 9, 1),
    Uint8Array.of(1, 5, 1, 7, 1, 1, 123),
    Uint8Array.of(77),
  ]) {
    const { socket, closed } = await rawSocket(server, room)
    socket.send(frame)
    expect(await closed).toBe(4400)
  }
  expect(bystander.connection.state).toBe('online')
})

test('altered updates leave the server up, the room exportable and all replicas in agreement', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown' })
  const [author, bystander] = [await room.join(), await room.join()]
  author.disconnect()
  const start = Y.encodeStateAsUpdate(author.doc)
  const alteration = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 })
  await fc.assert(
    fc.asyncProperty(fc.nat(), alteration, fc.nat(3), async (client, bytes, cut) => {
      const doc = Object.assign(new Y.Doc(), { clientID: client })
      const document = new LevelDocument(doc)
      Y.applyUpdate(doc, start)
      const before = Y.encodeStateVector(doc)
      document.paint('ground', [{ x: client % 30, y: 3, value: 7 }])
      document.updateLayer('scenery', { opacity: 0.5 })
      if (client % 2) upkeep(document).fold()
      const update = Y.encodeStateAsUpdate(doc, before)
      for (const [at, value] of bytes) update[at % update.length] = value
      const { socket, settled } = await rawSocket(server, room)
      socket.send(sync(1, update.subarray(0, update.length - (cut === 3 ? 4 : 0))))
      await settled()
      socket.terminate()
    }),
    { numRuns: 150 },
  )
  expect((await room.get('/export?draft=1')).status).toBe(200)
  const newcomer = await room.join()
  await expect
    .poll(() => JSON.stringify([...packLevel(bystander.level).cells.get('ground').get(0)]))
    .toBe(JSON.stringify([...packLevel(newcomer.level).cells.get('ground').get(0)]))
  expect(bystander.level.layers).toEqual(newcomer.level.layers)
})

test('input past a limit is refused by name, and a client whose message is too large stops', async () => {
  const server = await serve()
  const refusal = async (body) => (await (await server.post('/rooms', undefined, body)).json()).error.text.en
  expect(await refusal({ template: 'topdown', cols: 9000 })).toContain('8,192')
  expect(await refusal({ template: 'tank', cols: 14 })).toContain('size of its own')
  expect(await refusal({ template: 'x'.repeat(2 ** 21) })).toContain('bytes in one JSON request')
  const bot = await (await server.create()).join()
  bot.connection.awareness.setLocalState({ name: 'x'.repeat(100_000) })
  await expect.poll(() => bot.connection.refusal?.code).toBe('tooLarge')
  expect(bot.cell('board', 6, 12)).toBe(9)
})

test('a reader that falls behind is dropped, and a burst past the message rate loses nothing', async () => {
  const server = await serve()
  const room = await server.create({ template: 'infinite' })
  const [bot, slow] = [await room.join(), await rawSocket(server, room)]
  slow.socket.send(sync(0, Uint8Array.of(0)))
  slow.socket.pause()
  for (let i = 0; i < 40; i++) {
    bot.doc.getMap('notes').set('large', new Uint8Array(1_000_000))
    await bot.saved()
  }
  slow.socket.resume()
  expect(await slow.closed).toBe(1006)
  for (let x = 0; x < 5000; x++) bot.paint('ground', [{ x, y: 99, value: 5 }])
  await bot.saved()
  expect((await room.join()).cell('ground', 4999, 99)).toBe(5)
})

test('a client whose timers have all but stopped still hears from the server well within its 30 s', async () => {
  const server = await serve()
  const { received } = await rawSocket(server, await server.create())
  await expect.poll(() => received.map((message) => message.toString('hex'))).toContain('010100')
})

test('a stock provider joins, and a cursor goes with its socket and comes back', async () => {
  const server = await serve()
  const room = await server.create()
  const doc = new Y.Doc()
  const document = new LevelDocument(doc)
  const stock = new WebsocketProvider(`${server.origin.replace('http', 'ws')}/sync`, room.id, doc, {
    params: { key: room.keys.edit },
    WebSocketPolyfill: WebSocket,
    disableBc: true,
  })
  onTestFinished(() => (stock.destroy(), doc.destroy()))
  const [bot, watcher] = [await room.join(), await room.join()]
  await expect.poll(() => stock.synced).toBe(true)
  document.paint('board', [{ x: 2, y: 2, value: 5 }])
  await expect.poll(() => bot.cell('board', 2, 2)).toBe(5)

  const named = (awareness) =>
    [...awareness.getStates().values()]
      .map(({ name }) => name)
      .filter(Boolean)
      .sort((a, b) => a.localeCompare(b))
  bot.connection.awareness.setLocalState({ name: 'bot' })
  watcher.connection.awareness.setLocalState({ name: 'watcher' })
  await expect.poll(() => named(stock.awareness)).toEqual(['bot', 'watcher'])
  bot.disconnect()
  await expect.poll(() => named(watcher.connection.awareness)).toEqual(['watcher'])
  bot.connect()
  for (const one of [bot, watcher])
    await expect.poll(() => named(one.connection.awareness)).toEqual(['bot', 'watcher'])
})
