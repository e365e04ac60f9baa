import { expect, onTestFinished, test } from 'vitest'
import { levelOf, pagesOf } from '../../server/storage/pages.ts'
import { formatOf, migrate, MIGRATIONS, ROOM_TABLES } from '../../server/storage/migrations.ts'
import { LostRoom, Store } from '../../server/storage/store.ts'
import {
  dropOutdatedVersions,
  hashesUnder,
  newVersion,
  putVersion,
  versionsOf,
} from '../../server/storage/versions.ts'
import { CellGrid, cellAt } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { makeLevel } from '../../shared/level/level.ts'
import { onEachDatabase } from '../setup/stores.ts'

onEachDatabase('the store', (open) => {
  async function withRoom() {
    const store = await Store.open(await open())
    onTestFinished(() => store.close())
    return {
      store,
      ...(await store.create("it's\0", Uint8Array.of(1), new Map([['abc', Uint8Array.of(9)]]), 1, () => [])),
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

  test('a room that was read while nothing could be written is taken later, unless another server wrote it', async () => {
    const { store, id } = await withRoom()
    let full = true
    const run = (statements) =>
      full && statements.some(([text]) => !text.startsWith('SELECT'))
        ? Promise.reject(new Error('full'))
        : store.sql.run(statements)
    const other = await Store.open({ ...store.sql, run })
    const { record: holder } = await store.claim(id)
    const { record: outdated } = await other.claim(id)
    await store.append(holder, 1, [Uint8Array.of(2)], false)
    await expect(other.append(outdated, 1, [Uint8Array.of(3)], true)).rejects.toThrow('full')
    full = false
    await expect(other.append(outdated, 2, [Uint8Array.of(3)], true)).rejects.toThrow(LostRoom)

    const { record: former } = await store.claim(id)
    full = true
    const { record: current } = await other.claim(id)
    full = false
    await Promise.all([
      other.append(current, 2, [Uint8Array.of(4)], false),
      other.keepValid(current, 'x', Uint8Array.of(4)),
    ])
    await expect(store.append(former, 3, [Uint8Array.of(5)], false)).rejects.toThrow(LostRoom)
    expect((await store.updates(id)).map(([byte]) => byte)).toEqual([1, 2, 4])
  })

  test('each migration runs once however many start together, and one that fails leaves nothing', async () => {
    const sql = await open()
    onTestFinished(() => sql.close())
    await Promise.all([1, 2, 3].map(() => migrate(sql)))
    const made = MIGRATIONS.flat().flatMap(
      (text) => /^CREATE TABLE (\w+) .*\broom TEXT/s.exec(text)?.[1] ?? [],
    )
    expect(ROOM_TABLES.toSorted()).toEqual(made.sort())

    const counting = [...MIGRATIONS, ['CREATE TABLE runs (n INTEGER)'], ['INSERT INTO runs VALUES (1)']]
    await Promise.all([1, 2, 3].map(() => migrate(sql, counting)))
    const failing = [...counting, ['DELETE FROM runs', 'CREATE TABLE half (n INTEGER)', 'DROP TABLE missing']]
    await expect(migrate(sql, failing)).rejects.toThrow(`format ${failing.length}, and stays as it was`)
    expect([
      await formatOf(sql),
      await sql.hasTable('half'),
      await sql.run([['SELECT n FROM runs']]),
    ]).toEqual([counting.length, false, [[{ n: 1 }]]])
  })

  test('purges only rooms that were deleted long enough ago', async () => {
    const { store, id } = await withRoom()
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
    await dropOutdatedVersions(store, id)
    const read = async ({ root }) =>
      cellAt(
        levelOf(root, await store.blobs('pages', id, await hashesUnder(store, id, [root]))).cells,
        'a',
        -5,
        5,
      )
    expect(await Promise.all((await versionsOf(store, id)).map(read))).toEqual([1002, 1000])
    expect((await store.hashes('pages', id)).length).toBeLessThanOrEqual(added[0] + 4)
  })
})
