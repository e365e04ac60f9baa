import { once } from 'node:events'
import * as encoding from 'lib0/encoding'
import { onTestFinished } from 'vitest'
import { WebSocket } from 'ws'

export const sync = (step, bytes) =>
  encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, 0)
    encoding.writeVarUint(encoder, step)
    encoding.writeVarUint8Array(encoder, bytes)
  })

/** A bare socket, for saying what no honest client would. */
export async function rawSocket(server, room, { key = room.keys.edit, query = '' } = {}) {
  const socket = new WebSocket(`${server.origin.replace('http', 'ws')}/sync/${room.id}?key=${key}${query}`)
  const closed = once(socket, 'close').then(([code]) => code)
  const received: Buffer[] = []
  socket.on('message', (data: Buffer) => received.push(data))
  onTestFinished(() => socket.terminate())
  await once(socket, 'open')
  /** Resolves once the server has dealt with all that came before, or has hung up. */
  const settled = () => {
    socket.send(Uint8Array.of(100, 1))
    return Promise.race([
      closed,
      new Promise((done) => socket.on('message', (data) => data[0] === 100 && done('saved'))),
    ])
  }
  return { socket, closed, received, settled, shake: () => socket.send(sync(1, Uint8Array.of(0, 0))) }
}
