import { describe, expect, onTestFinished, test } from 'vitest'
import { levelOf, pagesOf } from '../../server/storage/pages.ts'
import { openPostgres } from '../../server/storage/postgres.ts'
import { openSqlite } from '../../server/storage/sqlite.ts'
import { LostRoom, Store } from '../../server/storage/store.ts'
import { newVersion, pagesUnder, putVersion, thin, versionsOf } from '../../server/storage/versions.ts'
import { CellGrid, cellAt } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { hasPostgres, postgres } from '../setup/postgres.ts'
import { folder } from '../setup/server.ts'

const databases = {
  SQLite: async () => openSqlite(folder(), { serving: true }),
  PostgreSQL: async () => openPostgres((await postgres()).url),
}

for (const [name, open] of Object.entries(databases)) {
  describe.skipIf(name === 'PostgreSQL' && !hasPostgres)(`the store on ${name}`, () => {
    async function withRoom() {
      const store = await Store.open(await open())
      onTestFinished(() => store.sql.close())
      return {
        store,
        ...(await store.create(
          "it's\0",
          Uint8Array.of(1),
          new Map([['abc', Uint8Array.of(9)]]),
          1,
          () => [],
        )),
      }
    }

    test("keeps updates in order, and rejects a former owner's writes", async () => {
      const { store, id } = await withRoom()
      const updates = async () => (await store.updates(id)).map(([byte]) => byte)
      const { record: first } = await store.claim(id)
      await store.append(first, 1, [Uint8Array.of(2), Uint8Array.of(3)], false)
      const { record: second, seq } = await store.claim(id)
      await expect(store.append(first, 7, [Uint8Array.of(4)], true)).rejects.toThrow(LostRoom)
      await expect(store.keepValid(first, 'x', Uint8Array.of(4))).rejects.toThrow(LostRoom)
      expect([seq, second.name, await updates(), await store.valid(id)]).toEqual([
        1,
        "it's",
        [1, 2, 3],
        undefined,
      ])
      await store.append(second, 2, [Uint8Array.of(5)], true)
      expect(await updates()).toEqual([5])
    })

    test('never gives out a slot twice, and purges only rooms that were deleted long enough ago', async () => {
      const { store, id } = await withRoom()
      expect(new Set(await Promise.all([1, 1, 1].map((least) => store.takeSlot(id, least))))).toEqual(
        new Set([1, 2, 3]),
      )
      await store.setDeleted(id, 1000)
      expect(await store.claim(id)).toBeUndefined()
      await store.purge(1000)
      expect(await store.hashes('pictures', id)).toEqual(['abc'])
      await store.purge(1001)
      expect([await store.room(id), await store.hashes('pictures', id)]).toEqual([undefined, []])
    })

    test('versions share what did not change, and old automatic ones thin out', async () => {
      const { store, id } = await withRoom()
      const cells = new CellGrid()
      const level = makeLevel({ layers: [makeLayer('tile', { id: 'a' })], cells })
      cells.writeRect(
        'a',
        { x: -512, y: 0, width: 1024, height: 1024 },
        new Uint32Array(2 ** 20).map((_, i) => (i * i) % 97),
      )
      const added = []
      for (const [i, versionName] of ['', '', 'kept', ''].entries()) {
        cells.set('a', -5, 5, 1000 + i)
        const { root, pages } = pagesOf(level, await store.hashes('pages', id))
        await store.sql.run(putVersion(id, { ...newVersion(root, 'auto', versionName), createdAt: i }, pages))
        added.push(pages.size)
      }
      expect(added[0]).toBeGreaterThan(64)
      expect(Math.max(...added.slice(1))).toBeLessThanOrEqual(4)
      await thin(store, id)
      const read = async ({ root }) =>
        cellAt(levelOf(root, await pagesUnder(store, id, [root])).cells, 'a', -5, 5)
      expect(await Promise.all((await versionsOf(store, id)).map(read))).toEqual([1002, 1000])
      expect((await store.hashes('pages', id)).length).toBeLessThanOrEqual(added[0] + 4)
    })
  })
}
