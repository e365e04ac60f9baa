import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { migrate, MIGRATIONS } from '../../server/storage/migrations.ts'
import {
  addPictures,
  markUnusedPictures,
  removePicturesUnusedSince,
  roomsShortOfSpace,
} from '../../server/storage/pictures.ts'
import { giveSlot, MOST_KEPT } from '../../server/storage/slots.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { Store } from '../../server/storage/store.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { limits } from '../../shared/level/limits.ts'
import { serve } from '../setup/server.ts'
import { onEachDatabase } from '../setup/stores.ts'

const range = (length) => Array.from({ length }, (_, i) => i)

onEachDatabase('quotas', (open) => {
  test('a room that used up its slots under the first format gets one again, and never an early one', async () => {
    const sql = await open()
    await migrate(sql, MIGRATIONS.slice(0, 1))
    await sql.run([
      [
        "INSERT INTO rooms VALUES ('a', '', 'o', 'e', 'v', 0, 0, NULL, 0, 1030), ('b', '', 'o', 'e', 'v', 0, 0, NULL, 0, 5)",
      ],
    ])
    const store = await Store.open(sql)
    onTestFinished(() => store.close())
    const used = new Set([0, 128])
    expect([await giveSlot(store, 'a', used, 'x'), await giveSlot(store, 'a', used, '')]).toEqual([129, 130])
    expect(await giveSlot(store, 'b', new Set([0]), '')).toBe(5)
    expect(await giveSlot(store, 'b', new Set([0, 1023]), '')).toBe(1022)
    await expect(giveSlot(store, 'b', new Set(range(1024)), '')).rejects.toThrow('1,024 tilesets')
  })

  test('a picture goes only if it has stayed unused, and sending it again counts as use', async () => {
    const store = await Store.open(await open())
    onTestFinished(() => store.close())
    const pictures = (...hashes) => new Map(hashes.map((hash) => [hash, Uint8Array.of(1)]))
    await addPictures(store, 'a', pictures('old', 'sent again', 'used again', 'recent'))
    await addPictures(store, 'b', pictures('old'))
    await markUnusedPictures(store, 'a', new Set(['old', 'sent again', 'used again']), 1)
    await markUnusedPictures(store, 'a', new Set(['old', 'sent again', 'recent']), 2)
    await addPictures(store, 'a', pictures('sent again'))
    await removePicturesUnusedSince(store, 'a', 1)
    expect((await store.hashes('pictures', 'a')).sort()).toEqual(['recent', 'sent again', 'used again'])
    expect([await store.hashes('pictures', 'b'), await roomsShortOfSpace(store)]).toEqual([['old'], ['a']])
    await expect(addPictures(store, 'b', pictures(...range(40_000).map(String)))).rejects.toThrow(
      'bytes of pictures',
    )
  })
})

test.each([
  { who: 'one program', takerOf: () => '' },
  { who: 'ever new takers', takerOf: (i) => `taker${i}` },
])(
  '$who cannot use up the slots, nor get one that is held offline or that undo needs',
  async ({ takerOf }) => {
    const server = await serve()
    const room = await server.create({ template: 'topdown' })
    const take = async (taker) =>
      (await (await server.post(`${room.path}/slots?taker=${taker}`, room.keys.edit, {})).json()).slot
    const bot = await room.join()
    const heldOffline = await take('')
    const flood = []
    for (const i of range(MOST_KEPT.byRoom + 10)) flood.push(await take(takerOf(i)))
    const undone = flood.pop()
    bot.document.addTileset({ ...bot.level.tilesets[0], slot: undone })
    bot.undo()
    await bot.saved()
    for (const i of range(limits.tilesets - MOST_KEPT.byRoom + 50)) flood.push(await take(takerOf(-i)))
    expect(
      flood.filter(
        (slot) => !(slot > 0 && slot < limits.tilesets) || slot === heldOffline || slot === undone,
      ),
    ).toEqual([])
    expect(new Set(flood).size).toBe(limits.tilesets - 3)
  },
)

test(
  'pictures have a quota, and a day frees those that no layer, undo or version needs',
  { timeout: 120_000 },
  async () => {
    const server = await serve()
    const room = await server.create({ template: 'topdown' })
    const png = readFileSync('levels/tilesets/topdown.png')
    const upload = (fill, bytes = 1) =>
      server.api(`${room.path}/pictures`, room.keys.edit, {
        method: 'POST',
        body: Buffer.concat([png, Buffer.alloc(bytes, fill)]),
      })
    const bot = await room.join()
    const [versioned, deleted] = await Promise.all(
      [1, 2].map(async (fill) => ({ ...(await (await upload(fill)).json()), path: 'a.png' })),
    )
    const layer = makeLayer('image', { picture: deleted })
    bot.document.addLayer(layer)
    bot.document.updateLayer(layer.id, { picture: versioned })
    await bot.saved()
    await server.post(`${room.path}/versions`, room.keys.edit, { name: 'Kept' })
    bot.document.updateLayer(layer.id, { picture: deleted })
    bot.document.removeLayer(layer.id)
    await bot.saved()
    bot.leave()
    const hashes = async () => (await (await room.get('/pictures')).json()).hashes.sort()
    const needed = await hashes()

    const large = Math.ceil(limits.roomPictureBytes / 5)
    for (const fill of [3, 4, 5, 6]) expect((await upload(fill, large)).status).toBe(201)
    const refused = await upload(7, large)
    expect([refused.status, (await refused.json()).error.text.en]).toEqual([
      413,
      expect.stringContaining('bytes of pictures in one room'),
    ])
    expect((await upload(1)).status).toBe(201)

    await server.stop()
    const second = await server.again()
    const store = await Store.open(openSqlite(server.data, { serving: false }))
    await expect.poll(async () => (await store.rows('SELECT hash FROM unused_pictures')).length).toBe(4)
    expect(await hashes()).toHaveLength(needed.length + 4)
    await store.rows('UPDATE unused_pictures SET since = since - 86400000')
    await store.close()
    await second.stop()
    await server.again()
    await expect.poll(hashes).toEqual(needed)
    expect((await upload(7, large)).status).toBe(201)
  },
)
