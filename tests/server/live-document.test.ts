import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { makeLog } from '../../server/log.ts'
import { makeMetrics } from '../../server/metrics.ts'
import { LiveDocument } from '../../server/rooms/live-document.ts'
import { Peer } from '../../server/rooms/peer.ts'
import { SocketMemory } from '../../server/rooms/socket-memory.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { Store } from '../../server/storage/store.ts'
import { CLOSE } from '../../shared/connection/protocol.ts'
import { openUpdates } from '../../shared/updates/stored-updates.ts'
import { folder } from '../setup/server.ts'

test('a document that is no map is relayed, stored and held to its own rule', async () => {
  const store = await Store.open(openSqlite(folder(), { serving: true }))
  onTestFinished(() => store.close())
  const { id } = await store.create('Notes', Y.encodeStateAsUpdate(new Y.Doc()), new Map(), 0, () => [])
  const stored = await store.claim(id)
  const onlyNotes =
    () =>
    ({ parent }) => {
      if (parent === 'other') throw new RangeError('Not a note')
      return 0
    }
  const services = { store, log: makeLog('silent'), metrics: makeMetrics() }
  const live = new LiveDocument(services, { ...stored, ...openUpdates(stored.updates) }, onlyNotes)

  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' })
  onTestFinished(() => server.close())
  await once(server, 'listening')
  const memory = { incoming: new SocketMemory(Infinity), outgoing: new SocketMemory(Infinity) }
  server.on('connection', (socket, request) =>
    live.join(new Peer(socket, request.socket, { role: 'edit', newestFormat: Infinity }, memory)),
  )
  const [ann, bo] = [new Y.Doc(), new Y.Doc()].map((doc) => {
    const options = { WebSocketPolyfill: WebSocket, disableBc: true }
    const provider = new WebsocketProvider(`ws://127.0.0.1:${server.address().port}`, id, doc, options)
    onTestFinished(() => (provider.destroy(), doc.destroy()))
    return provider
  })

  ann.doc.getText('notes').insert(0, 'Hello')
  await expect.poll(() => bo.doc.getText('notes').toJSON()).toBe('Hello')
  bo.doc.getText('other').insert(0, 'Refused')
  expect(await new Promise((done) => bo.once('closed', done))).toMatchObject({ code: CLOSE.malformed })
  await live.close(CLOSE.deleted)
  const { doc } = openUpdates(await store.updates(id))
  expect([doc.getText('notes').toJSON(), doc.getText('other').toJSON()]).toEqual(['Hello', ''])
})
