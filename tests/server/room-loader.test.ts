import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { serve } from '@hono/node-server'
import { Hono, type Context } from 'hono'
import { expect, onTestFinished, test, vi } from 'vitest'
import { RoomLoader } from '../../server/http/room-loader.ts'
import { countTraffic } from '../../server/http/traffic.ts'
import type { Rooms } from '../../server/rooms/rooms.ts'
import { addPictures } from '../../server/storage/pictures.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { Store } from '../../server/storage/store.ts'
import { limits } from '../../shared/level/limits.ts'
import { folder } from '../setup/server.ts'

const MB = 2 ** 20

/** A server whose one route counts its traffic. It answers with what `work` gives, or with its error. */
async function serving(work: (c: Context) => Promise<string>) {
  const app = new Hono().use(countTraffic(undefined))
  app.get('/:name', async (c) => c.text(await work(c))).onError((error, c) => c.text(error.message))
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 })
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  return async (name: string) => (await fetch(`http://127.0.0.1:${port}/${name}`)).text()
}

test('large loads of one room wait for each other, even after a failure, and no other load waits', async () => {
  let [arrived, loading] = [0, 0]
  let finishFirst = () => {}
  const first = new Promise<void>((resolve) => (finishFirst = resolve))
  const get = await serving(async (c) => {
    const name = c.req.param('name')!
    arrived++
    await c.var.traffic.holdInTurn(name === 'elsewhere' ? 'b' : 'a', name === 'small' ? MB : 400 * MB)
    if (name !== 'large') return 'loaded'
    if (++loading > 1) return 'loaded'
    await first
    throw new Error('failed')
  })
  const crowd = Array.from({ length: 6 }, () => get('large'))
  await expect.poll(() => arrived).toBe(6)
  expect([await get('small'), await get('elsewhere'), loading]).toEqual(['loaded', 'loaded', 1])
  finishFirst()
  expect((await Promise.all(crowd)).sort()).toEqual(['failed', ...Array(5).fill('loaded')])
})

test('pictures are counted before any is read, and are read a few megabytes at a time', async () => {
  const store = await Store.open(openSqlite(folder(), { serving: true }))
  onTestFinished(() => store.close())
  const hashes = ['a', 'b', 'c']
  await addPictures(store, 'room', new Map(hashes.map((hash) => [hash, new Uint8Array(3 * MB)])))
  const reads = vi.spyOn(store, 'blobs')
  const get = await serving(async (c) => {
    c.var.traffic.hold(Number(c.req.param('name')))
    const loader = new RoomLoader(c, { services: { store } } as Rooms, 'room')
    return [...(await loader.blobs('pictures', hashes)).keys()].sort().join()
  })
  expect(await get(String(limits.transferBytes - 8 * MB))).toContain('bytes of uploads and downloads at once')
  expect(reads).not.toHaveBeenCalled()
  expect(await get('0')).toBe('a,b,c')
  expect(reads.mock.calls.map(([, , wanted]) => [...wanted].length)).toEqual([2, 1])
})
