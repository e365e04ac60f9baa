import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket, WebSocketServer } from 'ws'
import { Peer } from '../../server/rooms/peer.ts'
import { frame } from '../../server/rooms/frames.ts'
import { SocketMemory } from '../../server/rooms/socket-memory.ts'
import { Connection } from '../../shared/connection/connection.ts'
import { serve } from '../setup/server.ts'
import { slowLine } from '../setup/slow-line.ts'

const MB = 1024 * 1024

test('a large map and a large edit arrive as many short messages, each of which keeps the socket open', async () => {
  const server = await serve()
  const room = await server.create()
  const ann = await room.join()
  ann.doc.getMap('notes').set('large', new Uint8Array(MB))
  await ann.saved()
  let longest = 0
  class Socket extends WebSocket {
    constructor(url) {
      super(url)
      this.on('message', (data: ArrayBuffer) => (longest = Math.max(longest, data.byteLength)))
    }
  }
  const line = await slowLine(server.origin)
  const bo = new Connection(line.through(room.link()), { WebSocket: Socket })
  onTestFinished(() => bo.leave())
  line.allow(MB / 2)
  await expect.poll(() => bo.progress).toBeCloseTo(0.5, 1)
  expect([bo.state, bo.doc.getMap('notes').size]).toEqual(['connecting', 0])

  // What had arrived of a message does not mix with the next socket's.
  bo.disconnect()
  line.allow(Infinity)
  bo.connect()
  await bo.synced()
  const edit = new Uint8Array(randomBytes(MB / 4))
  ann.doc.getMap('notes').set('edit', edit)
  await expect.poll(() => bo.doc.getMap('notes').has('edit')).toBe(true)
  expect(Buffer.compare(bo.doc.getMap('notes').get('edit'), edit)).toBe(0)
  expect(bo.progress).toBeUndefined()
  expect(longest).toBeLessThan(20_000)
})

/** Real sockets with the server's side of each as a `Peer`. */
async function peers(count, outgoing = new SocketMemory(Infinity)) {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' })
  await once(server, 'listening')
  onTestFinished(() => server.close())
  const pairs = []
  while (pairs.length < count) {
    const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`)
    onTestFinished(() => client.terminate())
    const [[socket, request]] = await Promise.all([once(server, 'connection'), once(client, 'open')])
    const memory = { incoming: new SocketMemory(Infinity), outgoing }
    pairs.push({ client, peer: new Peer(socket, request.socket, { role: 'view' }, memory) })
  }
  return pairs
}

test('a socket in the middle of a long upload is not silent', async () => {
  const [{ client, peer }] = await peers(1)
  const now = performance.now.bind(performance)
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 200_000)
  onTestFinished(() => clock.mockRestore())
  expect(peer.silentFor).toBeGreaterThan(90_000)
  client.send(new Uint8Array(1000), { fin: false })
  await expect.poll(() => peer.silentFor).toBeLessThan(90_000)
})

test('sockets that do not read may share one large answer, but not hold one each', async () => {
  const pairs = await peers(6, new SocketMemory(50 * MB))
  const answer = () => frame(new Uint8Array(20 * MB))
  const shared = answer()
  for (const { client } of pairs) client.pause()
  for (const { peer } of pairs.slice(0, 4)) peer.send(shared)
  pairs[4].peer.send(answer())
  expect(pairs.every(({ peer }) => peer.open)).toBe(true)
  pairs[5].peer.send(frame(new Uint8Array(25 * MB)))
  expect(pairs.map(({ peer }) => peer.open)).toEqual([true, true, true, true, true, false])
})
