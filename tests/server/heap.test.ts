import * as encoding from 'lib0/encoding'
import { expect, test } from 'vitest'
import { serve } from '../setup/server.ts'
import { rawSocket, sync } from '../setup/socket.ts'
import { bytesOf, info } from '../updates/crafted.ts'

const ENTRIES = 50_000

/** One client's new keys in a map. Each is well within the limits, and takes a good part of a small heap. */
const manyKeys = (client) =>
  encoding.encode((encoder) => {
    encoding.writeUint8Array(encoder, bytesOf(1, ENTRIES, client, 0))
    const [head, value] = [bytesOf(info(8, { key: true }), 1, 'records'), bytesOf(1, 120)]
    for (let i = 0; i < ENTRIES; i++) {
      encoding.writeUint8Array(encoder, head)
      encoding.writeVarString(encoder, `object:${client}-${i}`)
      encoding.writeUint8Array(encoder, value)
    }
    encoding.writeVarUint(encoder, 0)
  })

test('rooms that would fill the heap together are put off, while a small room goes on', async () => {
  const server = await serve({ under: ['env', 'NODE_OPTIONS=--max-old-space-size=128'] })
  const ann = await (await server.create()).join()
  const rooms = await Promise.all(Array.from({ length: 10 }, () => server.create()))
  const outcomes = []
  for (const [i, room] of rooms.entries()) {
    const { socket, settled } = await rawSocket(server, room)
    socket.send(sync(1, manyKeys(i + 1)))
    outcomes.push(await settled())
  }
  expect(new Set(outcomes)).toEqual(new Set(['saved', 1013]))
  ann.paint('board', [{ x: 1, y: 1, value: 1 }])
  await ann.saved()
  expect(server.child.exitCode).toBeNull()
})
