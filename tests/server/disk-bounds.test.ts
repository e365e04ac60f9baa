import { expect, onTestFinished, test, vi } from 'vitest'
import { Allowance } from '../../server/http/allowance.ts'
import { addRoom } from '../../server/storage/add-room.ts'
import { addPictures } from '../../server/storage/pictures.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { Store } from '../../server/storage/store.ts'
import { addVersion, BYTES_A_VERSION, newVersion, putVersion } from '../../server/storage/versions.ts'
import { limits } from '../../shared/level/limits.ts'
import { folder } from '../setup/server.ts'
import { onEachDatabase } from '../setup/stores.ts'

const MB = 2 ** 20

/** What the disk says that it has free, where a test sets it. */
const disk = vi.hoisted(() => ({ freeBytes: undefined as number | undefined }))
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>()
  const statfs = async (path: string) =>
    disk.freeBytes ? { bsize: 1, blocks: 2 ** 40, bavail: disk.freeBytes } : real.statfs(path)
  return { ...real, statfs }
})

const fillWithVersions = (store: Store, room: string) =>
  store.sql.run(
    Array.from({ length: Math.floor(limits.roomVersionBytes / BYTES_A_VERSION) - 10 }).flatMap(() =>
      putVersion(room, newVersion('root', 'named', 'Kept'), new Map()),
    ),
  )

onEachDatabase('versions', (open) => {
  test('their pages and their number count against a quota, and automatic ones go on past it', async () => {
    const store = await Store.open(await open())
    onTestFinished(() => store.close())
    const add = (room, hash, automatic = false) =>
      addVersion(store, room, newVersion(hash, 'auto'), new Map([[hash, new Uint8Array(MB)]]), automatic)
    await fillWithVersions(store, 'a')
    await add('a', 'first')
    await expect(add('a', 'second')).rejects.toThrow('bytes of versions in one room')
    await add('a', 'third', true)
    await add('b', 'first')
    const sizes = await store.sizes('pages', 'a', ['first', 'second', 'third'])
    expect(Object.fromEntries(sizes)).toEqual({ first: MB, third: MB })
  })
})

test('the last of the disk is kept for edits and automatic versions', async () => {
  const store = await Store.open(openSqlite(folder(), { serving: true }))
  onTestFinished(() => store.close())
  onTestFinished(() => void (disk.freeBytes = undefined))
  const large = new Map([['large', new Uint8Array(MB)]])
  const room = { name: '', update: Uint8Array.of(0, 0), nextSlot: 1, root: '', pages: new Map() }
  disk.freeBytes = 257 * MB
  const { id } = await addRoom(store, { ...room, pictures: new Map() })
  const refusal = 'its last 256 MB are kept for saving edits'
  await expect(addRoom(store, { ...room, pictures: large })).rejects.toThrow(refusal)
  await expect(addPictures(store, id, large)).rejects.toThrow(refusal)
  await expect(addVersion(store, id, newVersion('large', 'named', 'Kept'), large)).rejects.toThrow(refusal)
  await addVersion(store, id, newVersion('large', 'auto'), large, true)
  await store.append((await store.claim(id))!.record, 1, [new Uint8Array(MB)], false)
})

test("a client's allowance is its own, counts no refusal, and returns", () => {
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const allowance = new Allowance('newRoomBytes', 1000)
  allowance.spend('a', limits.newRoomBytes - 1)
  expect(() => allowance.spend('a', 2)).toThrow('bytes of new rooms an hour')
  allowance.spend('a', 1)
  allowance.spend('b', 2)
  vi.advanceTimersByTime(1000)
  allowance.spend('a', 2)
})
