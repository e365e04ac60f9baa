import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { openRoom } from '../../shared/connection/room.ts'
import { formatOf, stampFormat } from '../../shared/document/format.ts'
import { replicas, sync } from '../document/replica.ts'
import { serve } from '../setup/server.ts'

/** Joins as release 0.1.0 does: with its protocol version, and no format. */
async function joinAsFirstRelease(link) {
  class Socket extends WebSocket {
    constructor(url) {
      super(url.replace(/&format=\d+/, ''))
    }
  }
  const room = await openRoom(link, { WebSocket: Socket })
  onTestFinished(() => room.leave())
  return room
}

const raiseFormat = (room) =>
  room.doc.transact(() => {
    stampFormat(room.doc, 2)
    room.paint('board', [{ x: 2, y: 2, value: 5 }])
  })

test('stamps made at the same time end at the highest, and a format is never lowered', () => {
  const [a, b] = replicas(2)
  expect(formatOf(a.doc)).toBe(1)
  stampFormat(a.doc, 3)
  stampFormat(b.doc, 2)
  sync(a, b)
  stampFormat(b.doc, 1)
  expect([formatOf(a.doc), formatOf(b.doc)]).toEqual([3, 3])
})

test('an older client works until the format is raised, is sent nothing of it, and hands over its edits', async () => {
  const room = await (await serve()).create()
  const [old, current] = [await joinAsFirstRelease(room.link()), await room.join()]
  current.paint('board', [{ x: 4, y: 2, value: 4 }])
  await expect.poll(() => old.cell('board', 4, 2)).toBe(4)
  raiseFormat(current)
  old.paint('board', [{ x: 3, y: 2, value: 4 }])
  await expect.poll(() => old.connection.refusal?.code).toBe('newerFormat')
  expect(formatOf(old.doc)).toBe(1)
  expect(old.cell('board', 2, 2)).not.toBe(5)
  await expect.poll(() => current.cell('board', 3, 2)).toBe(4)
})

test('an older client that comes back to a newer room has its offline edits saved before it is told', async () => {
  const server = await serve()
  const room = await server.create()
  const [old, current] = [await joinAsFirstRelease(room.link()), await room.join()]
  old.disconnect()
  old.paint('board', [{ x: 3, y: 2, value: 4 }])
  raiseFormat(current)
  await current.saved()
  current.leave()
  old.connect()
  await expect.poll(() => old.connection.refusal?.code).toBe('newerFormat')
  expect(formatOf(old.doc)).toBe(1)
  await server.stop('SIGKILL')
  await server.again()
  expect((await room.join()).cell('board', 3, 2)).toBe(4)
  await expect(joinAsFirstRelease(room.link('view'))).rejects.toThrow('A newer Tileroom saved this room')
})

test('a stock provider is given a document of any format', async () => {
  const server = await serve()
  const room = await server.create()
  raiseFormat(await room.join())
  const doc = new Y.Doc()
  const stock = new WebsocketProvider(`${server.origin.replace('http', 'ws')}/sync`, room.id, doc, {
    params: { key: room.keys.view },
    WebSocketPolyfill: WebSocket,
    disableBc: true,
  })
  onTestFinished(() => (stock.destroy(), doc.destroy()))
  await expect.poll(() => formatOf(doc)).toBe(2)
})
