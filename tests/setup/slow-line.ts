import { once } from 'node:events'
import { connect, createServer, type AddressInfo } from 'node:net'
import { Transform } from 'node:stream'
import { onTestFinished } from 'vitest'

/** A proxy to a server. What the server sends on a room's socket passes only as far as `allow` has let it. */
export async function slowLine(origin) {
  let allowed = 0
  const waiting = new Set<() => void>()
  const valve = () =>
    new Transform({
      transform(chunk: Buffer, _encoding, done) {
        const pass = () => {
          const passing = Math.min(chunk.length, allowed)
          allowed -= passing
          if (passing) this.push(chunk.subarray(0, passing))
          chunk = chunk.subarray(passing)
          if (chunk.length) return void waiting.add(pass)
          waiting.delete(pass)
          done()
        }
        pass()
      },
    })
  const proxy = createServer((near) => {
    const far = connect(Number(new URL(origin).port), '127.0.0.1')
    const hangUp = () => [near, far].forEach((end) => end.destroy())
    for (const end of [near, far]) end.on('error', hangUp).on('close', hangUp)
    near.once('data', (first) => (first.includes('GET /sync/') ? far.pipe(valve()) : far).pipe(near))
    near.pipe(far)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  return {
    through: (link) => link.replace(origin, `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`),
    allow(bytes) {
      allowed += bytes
      for (const pass of waiting) pass()
    },
  }
}
