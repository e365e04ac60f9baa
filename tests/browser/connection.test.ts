import { expect, test } from 'vitest'
import { open, person } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'
import { slowLine } from '../setup/slow-line.ts'
import { BREAKING } from '../updates/crafted.ts'

test('a large map on a slow line shows how much of it has come, and then opens', async () => {
  const server = await serve()
  const room = await server.create()
  const bot = await room.join()
  bot.doc.getMap('notes').set('large', new Uint8Array(1_000_000))
  await bot.saved()
  const line = await slowLine(server.origin)
  line.allow(600_000)
  const ann = await person(line.through(room.link()))
  const bar = ann.page.getByRole('progressbar')
  await expect.poll(() => bar.evaluate((element: HTMLProgressElement) => element.value)).toBeCloseTo(0.6, 1)
  await ann.inspect('opening-slowly')
  line.allow(Infinity)
  await ann.saved()
})

test('a browser whose stored copy holds a breaking update opens, and sends its offline edits', async () => {
  const server = await serve()
  const room = await server.create()
  const ann = await person(room.link())
  await ann.saved()
  await server.stop()
  await ann.click(2, 2)
  const store = ([name, updates]) =>
    new Promise((done) => {
      indexedDB.open(name).onsuccess = ({ target }) => {
        const transaction = target.result.transaction('updates', 'readwrite')
        for (const update of updates) transaction.objectStore('updates').add(new Uint8Array(update))
        transaction.oncomplete = () => done(true)
      }
    })
  await ann.page.evaluate(store, [`tileroom-${room.id}`, BREAKING.map((update) => [...update])])
  await ann.page.close()
  await server.again()
  const again = await open(ann.context, room.link())
  await again.saved()
  expect((await room.join()).cell('board', 2, 2)).toBe(1)
})
