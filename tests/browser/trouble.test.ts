import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { has, serve } from '../setup/server.ts'

test('a dropped map asks for the token, goes on with placeholders, and takes its picture later', async () => {
  const server = await serve({ args: ['--create-token', 'sesame'] })
  const ann = await person(server.origin)
  const tmx = `<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" name="a" tilewidth="16" tileheight="16"><image source="a.png" width="192" height="112"/></tileset><layer id="1" name="Floor" width="3" height="1"><data encoding="csv">15,2,37</data></layer></map>`
  const dataTransfer = await ann.page.evaluateHandle((text) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([text], 'cave.tmx'))
    return transfer
  }, tmx)
  await ann.page.locator('main').dispatchEvent('dragover', { dataTransfer })
  await ann.inspect('dropping')
  await ann.page.locator('main').dispatchEvent('drop', { dataTransfer })
  await ann.type('Token', 'wrong')
  await ann.inspect('token')
  await ann.press('OK')
  await ann.page.getByText('That is not the token').waitFor()
  await ann.type('Token', 'sesame')
  await ann.press('OK')
  await ann.press('Go on with placeholders')
  await ann.saved()
  await ann.inspect('placeholders')
  await ann.press('Edit the tileset')
  await ann.press('Tileset')
  const buffer = readFileSync('levels/tilesets/topdown.png')
  await ann.choose(() => ann.press('Replace the picture'), [{ name: 'a.png', mimeType: 'image/png', buffer }])
  await expect.poll(() => ann.colourAt(0, 0)).toEqual([74, 159, 220])
})

test('an invalid map exports as a draft, and a script that runs on can be cancelled', async () => {
  const room = await (await serve()).create()
  const ann = await person(room.link())
  await ann.click(4, 12)
  await ann.press('Export')
  await ann.page.locator('dialog').waitFor()
  await ann.press('Export')
  await see(ann.page.locator('dialog')).toContainText("Player 1's spawn is blocked.")
  await ann.inspect('draft')
  expect(JSON.parse((await ann.download(() => ann.press('Export draft'))).buffer).map[12][4]).toBe(1)

  await ann.command('Scripts')
  const buffer = Buffer.from(
    "export const kind = 'action'\nexport default (map) => { map.name = 'x'; for (;;); }",
  )
  await ann.choose(
    () => ann.press('Open a file'),
    [{ name: 'endless.js', mimeType: 'text/javascript', buffer }],
  )
  await ann.press('Run endless')
  await see(ann.page.getByText('1 s so far')).toBeVisible()
  await ann.inspect('progress')
  await ann.press('Cancel')
  await expect.poll(() => ann.page.workers().length).toBe(0)
  await see(ann.page.getByLabel('Map name')).toHaveValue('新手村')
})

test.skipIf(!has('prlimit'))(
  'while the disk is full the page says so, and then saves by itself',
  async () => {
    const server = await serve()
    const ann = await person((await server.create()).link())
    await ann.saved()
    const limit = (size) => execFileSync('prlimit', ['--pid', String(server.child.pid), `--fsize=${size}:`])
    limit(1)
    await ann.click(2, 2)
    await see(ann.page.locator('.save-state')).toContainText('Not saved')
    await ann.inspect('not-saved')
    limit('unlimited')
    await ann.saved()
  },
)

test('a link leads to a place, a far teammate shows at the edge, and an old version becomes a map', async () => {
  const server = await serve()
  const room = await server.create({ template: 'infinite', name: 'World' })
  const ann = await person(room.link(), {
    before: () =>
      addEventListener('copy', (event) =>
        Object.assign(window, { copied: event.clipboardData.getData('text/plain') }),
      ),
  })
  await ann.command('Go to')
  await ann.type('Column', 900)
  await ann.press('Go')
  await ann.command('Copy a link')
  await see(ann.page.locator('.message')).toHaveText('Link copied.')
  const bo = await person(await ann.page.evaluate(() => window.copied))
  await bo.saved()
  expect(await bo.editor(({ camera }) => Math.floor(camera.x / 16))).toBe(900)
  await bo.press('Brush')
  await bo.click(900, 10)
  await ann.command('Go to')
  await ann.type('Column', 10)
  await ann.press('Go')
  await ann.inspect('far-teammate')
  await ann.press('History')
  await ann.page.getByRole('button', { name: /First version/ }).click()
  await ann.press('Copy to a new map')
  await see(ann.page.getByLabel('Map name')).toHaveValue('World copy')
  expect([await ann.cell(900, 10), await ann.cell(22, 15)]).toEqual([0, 15])
  await ann.page.getByRole('link', { name: 'Maps' }).click()
  await ann.page.getByLabel('Sort').selectOption('Name')
  await see(ann.page.locator('map-list strong')).toHaveText(['World', 'World copy'])
})
