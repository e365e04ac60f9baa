import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { test } from 'vitest'
import { WebSocket } from 'ws'
import * as Y from 'yjs'
import { openDocument } from '../../shared/document/stored.ts'
import { seeded } from '../../shared/painting/random.ts'
import { serve } from '../setup/server.ts'
import { sync } from '../setup/socket.ts'
import { cpuMicroseconds, peerServer, percentile, report } from './bench.ts'

const [WARM_SECONDS, SECONDS, RATE, ROUNDS] = [6, 10, 20, 3]

const cursor = (client, clock) =>
  encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, 1)
    encoding.writeVarUint8Array(
      encoder,
      encoding.encode((inner) => {
        for (const number of [1, client, clock]) encoding.writeVarUint(inner, number)
        encoding.writeVarString(
          inner,
          JSON.stringify({ name: 'Editor', colour: '#1a6fd1', cursor: { x: clock, y: client } }),
        )
      }),
    )
  })

/** Every server gets the same updates, made beforehand so that the clients cost little. One client a room times them. */
async function measure(kind, roomCount, editorCount, flushDelay?) {
  const ours = await serve()
  const server = kind === 'ours' ? ours : await peerServer(kind, flushDelay)
  const [random, editors, delays] = [seeded(9), [], []]
  let timing = false
  for (let r = 0; r < roomCount; r++) {
    const room = await ours.create({ template: 'topdown', cols: 128, rows: 128 })
    const bot = await room.join()
    const state = Y.encodeStateAsUpdate(bot.doc)
    bot.leave()
    const prefix =
      kind === 'hocuspocus'
        ? encoding.encode((encoder) => encoding.writeVarString(encoder, room.id))
        : new Uint8Array()
    const sentAt = new Map()
    for (let client = 1; client <= editorCount; client++) {
      const document = openDocument(state)
      const messages = []
      document.doc.clientID = client
      document.doc.on('update', (update) =>
        messages.push(
          [sync(2, update), cursor(client, messages.length + 1)].map((bytes) =>
            Buffer.concat([prefix, bytes]),
          ),
        ),
      )
      for (let i = 0; i < (WARM_SECONDS + SECONDS) * RATE; i++)
        document.paint('ground', [
          { x: Math.floor(random() * 128), y: Math.floor(random() * 128), value: 100 + i },
        ])
      const socket = new WebSocket(
        `${server.origin.replace('http', 'ws')}/sync/${room.id}?key=${room.keys.edit}`,
        { perMessageDeflate: false },
      )
      await once(
        socket.on('error', () => {}),
        'open',
      )
      const greeting = [
        ...(prefix.length ? [Uint8Array.of(2, 0, 0)] : []),
        sync(0, Y.encodeStateVectorFromUpdate(state)),
        sync(1, client === 1 ? state : Uint8Array.of(0, 0)),
      ]
      for (const bytes of greeting) socket.send(Buffer.concat([prefix, bytes]))
      sentAt.set(client, { times: [], seen: 0 })
      editors.push({ socket, messages, times: sentAt.get(client).times })
      if (client > 1) {
        socket._socket.removeAllListeners('data').resume()
        continue
      }
      socket.on('message', (data: Buffer) => {
        const decoder = decoding.createDecoder(data.subarray(prefix.length))
        if (decoding.readVarUint(decoder) !== 0 || decoding.readVarUint(decoder) !== 2) return
        for (const [from, clock] of Y.parseUpdateMeta(decoding.readVarUint8Array(decoder)).to) {
          const sender = from > 1 && sentAt.get(from)
          for (; sender && sender.seen < clock - 1; sender.seen++)
            if (timing) delays.push(performance.now() - sender.times[sender.seen])
        }
      })
    }
  }
  if (server !== ours) await ours.stop('SIGKILL')
  await sleep(500)
  let [sent, before] = [0, 0]
  const [started, total] = [performance.now(), editors.length * (WARM_SECONDS + SECONDS) * RATE]
  for (; sent < total; await sleep(1)) {
    for (
      const due = Math.min(total, ((performance.now() - started) / 1000) * RATE * editors.length);
      sent < due;
      sent++
    ) {
      if (sent === editors.length * WARM_SECONDS * RATE)
        [timing, before] = [true, cpuMicroseconds(server.child.pid)]
      const { socket, messages, times } = editors[(sent * 37) % editors.length]
      for (const bytes of messages[times.push(performance.now()) - 1]) socket.send(bytes)
      // Our page also asks whether it is saved, every three seconds while it paints.
      if (kind === 'ours' && (times.length + ((sent * 37) % editors.length)) % (3 * RATE) === 0)
        socket.send(Uint8Array.of(100, 1))
    }
  }
  const expected = roomCount * (editorCount - 1) * SECONDS * RATE
  for (let waited = 0; delays.length < expected && waited < 300; waited++) await sleep(100)
  if (delays.length < expected) throw new Error(`${kind} relayed ${delays.length} of ${expected} edits`)
  const cpu = (cpuMicroseconds(server.child.pid) - before) / (editors.length * SECONDS * RATE)
  for (const { socket } of editors) socket.terminate()
  server.child.kill('SIGKILL')
  return { cpu, median: percentile(delays, 0.5), p99: percentile(delays, 0.99) }
}

/** The machine's speed drifts, so the servers take turns, and each figure is the median of its rounds. */
async function inTurns(...servers) {
  const rounds = servers.map(() => [])
  for (let round = 0; round < ROUNDS; round++)
    for (const [i, run] of servers.entries()) rounds[i].push(await run())
  return rounds.map(
    (results) => (key) =>
      percentile(
        results.map((result) => result[key]),
        0.5,
      ),
  )
}

test.each([100, 200])('one room of %i', async (editors) => {
  const [ours, ...peers] = await inTurns(
    () => measure('ours', 1, editors),
    () => measure('hocuspocus', 1, editors),
    () => measure('hocuspocus', 1, editors, 16),
  )
  const best = (key) => Math.min(...peers.map((peer) => peer(key)))
  report(`1 room of ${editors}, CPU per edit`, 'µs', ours('cpu'), best('cpu'), 'Hocuspocus')
  report(`1 room of ${editors}, p99 delay`, 'ms', ours('p99'), best('p99'), 'Hocuspocus')
})

test('25 rooms of 4', async () => {
  const [ours, stock] = await inTurns(
    () => measure('ours', 25, 4),
    () => measure('stock', 25, 4),
  )
  report('25 rooms of 4, CPU per edit', 'µs', ours('cpu'), stock('cpu'), 'y-websocket')
  report('25 rooms of 4, median delay', 'ms', ours('median'), stock('median'), 'y-websocket')
})
