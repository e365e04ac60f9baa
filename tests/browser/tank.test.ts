import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { open, person, see } from '../setup/browser.ts'
import { folder, has, serve } from '../setup/server.ts'

const board = (one) =>
  one.editor(({ level }) => [...level.cells.chunk('board', 0)].filter((_, i) => i % 32 < 13 && i < 13 * 32))
const brush = (one, name) => one.page.locator('.brushes').getByRole('button', { name }).click()

test('two people edit one tank map from a link, and the server writes it', async () => {
  let server = await serve()
  const ann = await person(server.origin)
  await ann.page.getByRole('button', { name: 'Starter Village' }).hover()
  await ann.page.waitForLoadState('networkidle')
  await ann.inspect('home')
  await ann.page.getByRole('button', { name: 'Starter Village' }).click()
  await ann.press('Share')
  const link = await ann.page.getByRole('textbox', { name: 'Edit link' }).inputValue()
  await ann.inspect('share')
  await ann.press('Close')
  const bo = await person(link, { locale: 'zh-CN', colorScheme: 'dark' })

  await brush(ann, 'Steel')
  await brush(bo, '水面')
  await ann.drag([0, 4], [4, 4])
  await bo.drag([8, 8], [12, 8])
  await Promise.all([ann.click(6, 6), bo.click(6, 6)])
  await expect
    .poll(async () => String(await board(ann)) === String(await board(bo)) && (await ann.cell(12, 8)))
    .toBe(4)
  expect((await board(bo)).slice(52, 57)).toEqual([2, 2, 2, 2, 2])
  expect([2, 4]).toContain(await ann.cell(6, 6))
  await ann.inspect('tank-light')
  await bo.inspect('tank-dark-zh')

  for (let i = 0; i < 2; i++) await ann.page.keyboard.press('Control+z')
  await expect.poll(() => bo.cell(2, 4)).toBe(0)
  expect(await bo.cell(10, 8)).toBe(4)
  await ann.press('Save')
  await see(ann.page.locator('.message')).toHaveText(
    'Map "Starter Village" saved. The file is Starter Village.json.',
  )
  const valid = server.levelFile('Starter Village.json')
  expect(valid.map.flat()).toEqual(await board(bo))

  await ann.click(4, 12)
  await see(ann.button("Player 1's spawn is blocked.")).toBeVisible()
  await bo.press('玩家1出生点被堵住了！')
  await see(ann.page.locator('.save-state')).toContainText('the level file is older')
  await ann.press('Save')
  await see(ann.page.locator('.message')).toContainText('not written')
  await ann.inspect('tank-invalid')
  expect(server.levelFile('Starter Village.json')).toEqual(valid)
  await ann.press('Undo')
  await brush(bo, '基地')
  await bo.click(2, 2)
  await see(bo.page.locator('.message')).toHaveText('基地只能放在地图最底部中间！')

  await ann.press('Export')
  await ann.inspect('export')
  const file = await ann.download(() => ann.press('Export'))
  expect(file.buffer).toEqual(readFileSync(join(server.levels, file.name)))
  await ann.page.getByRole('link', { name: 'Maps' }).click()
  await ann.choose(() => ann.press('Import'), [file])
  await ann.saved()
  expect(await board(ann)).toEqual(valid.map.flat())

  expect(await server.stop()).toBe(0)
  server = await server.again()
  const newcomer = await person(link, { viewport: { width: 390, height: 780 }, hasTouch: true })
  expect(await board(newcomer)).toEqual(valid.map.flat())
  await newcomer.page.touchscreen.tap(...(await newcomer.at(6, 2)))
  await expect.poll(() => bo.cell(6, 2)).toBe(1)
  await newcomer.inspect('tank-phone')
})

test('the shape tools, mirror painting, Clear and the keyboard work on a tank map', async () => {
  const room = await (await serve()).create({ template: 'tank', name: '<img src=x onerror=alert(1)>' })
  const ann = await person(room.link())
  await ann.press('Mirror left and right')
  await ann.press('Rectangle')
  await ann.drag([1, 1], [2, 3])
  await ann.press('Line')
  await ann.drag([0, 5], [12, 5])
  await ann.press('Fill')
  await brush(ann, 'Ice')
  await ann.click(6, 2)
  expect(await Promise.all([ann.cell(11, 3), ann.cell(7, 5), ann.cell(0, 0), ann.cell(0, 6)])).toEqual([
    1, 1, 5, 0,
  ])
  await ann.press('Clear')
  expect((await board(ann)).some(Boolean)).toBe(false)
  await ann.press('Undo')
  await ann.click(6, 2, { button: 'right' })
  for (const key of [
    'b',
    '3',
    'ArrowDown',
    'Shift+Enter',
    'ArrowDown',
    'Shift+Enter',
    'ArrowDown',
    'Shift+Enter',
    'Escape',
  ])
    await ann.page.keyboard.press(key)
  expect(await Promise.all([ann.cell(6, 3), ann.cell(6, 4), ann.cell(6, 5)])).toEqual([3, 3, 1])
  await ann.page.getByRole('link', { name: 'Maps' }).click()
  await see(ann.page.locator('map-list strong')).toHaveText('<img src=x onerror=alert(1)>')
})

test('edits made offline outlive the tab and a restart, and a deleted room can be rescued', async () => {
  let server = await serve()
  const room = await server.create({ template: 'topdown' })
  const ann = await person(room.link())
  await ann.saved()
  await server.stop()
  await see(ann.page.locator('.save-state')).toContainText('edits are kept in this browser')
  await ann.press('Brush')
  await ann.click(3, 3)
  await ann.editor(() => new Promise((done) => setTimeout(done, 300)))
  await ann.page.close()

  server = await server.again()
  const bot = await room.join()
  bot.paint('ground', [{ x: 4, y: 3, value: 9 }])
  const back = await open(ann.context, room.link())
  await expect.poll(() => bot.cell('ground', 3, 3)).toBe(1)
  await expect.poll(() => back.cell(4, 3)).toBe(9)
  expect(bot.layers).toHaveLength(3)

  await server.api(room.path, room.keys.owner, { method: 'DELETE' })
  expect((await back.download(() => back.press('Export my copy'))).name).toBe('Top-down map.zip')
  await back.press('Make a new map from it')
  await back.page.waitForURL((url) => !url.href.includes(room.id))
  await back.saved()
  expect([await back.cell(3, 3), await back.cell(4, 3)]).toEqual([1, 9])
})

test("when the browser's database closes, sync goes on and the status stops claiming a copy", async () => {
  const server = await serve()
  const room = await server.create()
  const ann = await person(room.link(), {
    before: () => {
      const transaction = Object.getOwnPropertyDescriptor(IDBDatabase.prototype, 'transaction')!.value
      IDBDatabase.prototype.transaction = function (...values) {
        if ('broken' in window) this.close()
        return transaction.apply(this, values)
      }
    },
  })
  await ann.saved()
  await ann.page.evaluate(() => Object.assign(window, { broken: true }))
  await ann.click(2, 2)
  const bot = await room.join()
  await expect.poll(() => bot.cell('board', 2, 2)).toBe(1)
  await server.stop()
  await see(ann.page.locator('.save-state')).toContainText('keep this tab open')
})

test('a tab that is left open across an upgrade is asked to reload, and keeps its edits', async () => {
  const server = await serve()
  const room = await server.create()
  const ann = await person(room.link(), {
    before: () => {
      const Socket = WebSocket
      window.WebSocket = class extends Socket {
        constructor(url) {
          super('outdated' in window ? url.replace('v=1', 'v=0') : url)
        }
      }
    },
  })
  await ann.saved()
  await server.stop()
  await ann.click(2, 2)
  await ann.page.evaluate(() => Object.assign(window, { outdated: true }))
  await server.again()
  await ann.press('Reload')
  const bot = await room.join()
  await expect.poll(() => bot.cell('board', 2, 2)).toBe(1)
})

test('Share says when only this computer can connect, and the home page copies and exports maps', async () => {
  const server = await serve()
  const ann = await person(server.origin.replace('127.0.0.1', 'localhost'))
  await ann.page.getByRole('button', { name: 'Ice Maze' }).click()
  await ann.press('Share')
  await see(ann.page.locator('.notice')).toContainText('--host 0.0.0.0')
  await ann.press('Replace the Edit link')
  const address = ann.page.url()
  await ann.press('Replace')
  await expect.poll(() => ann.page.url()).not.toBe(address)
  await ann.page.reload()
  await ann.saved()
  await ann.page.getByRole('link', { name: 'Maps' }).click()
  await ann.press('Duplicate Ice Maze')
  for (const name of ['Ice Maze copy', 'Ice Maze'])
    await ann.page.getByLabel(`Select ${name}`, { exact: true }).check()
  await ann.inspect('home-maps')
  await ann.press('Export 2 as a zip')
  await ann.inspect('export-many')
  expect((await ann.download(() => ann.press('Export'))).name).toBe('levels.zip')
  await ann.page.getByLabel('Search').fill('copy')
  await see(ann.page.locator('map-list strong')).toHaveText(['Ice Maze copy'])
  await ann.press('Delete Ice Maze copy')
  await ann.press('Delete')
  await expect.poll(() => server.levelFile('Ice Maze copy.json')).toBeUndefined()
})

test('a view link shows no tools, and the host link lists, deletes and restores', async () => {
  const server = await serve()
  const room = await server.create()
  const viewer = await person(room.link('view'))
  await see(viewer.page.locator('.save-state')).toHaveText('View only')
  await viewer.click(2, 2)
  expect(await viewer.cell(2, 2)).toBe(0)
  await see(viewer.page.locator('.message')).toHaveText('This link can view the map but not change it.')
  await see(viewer.button('Fill')).toHaveCount(0)

  writeFileSync(join(server.levels, 'old.json'), readFileSync('levels/level_2.json'))
  const host = await person(`${server.origin}/#host=${await server.hostKey()}`)
  await host.press('Delete 新手村')
  await host.press('Delete')
  await see(viewer.page.locator('.banner')).toContainText('This room was deleted.')
  await host.press('Restore')
  await see(host.page.locator('map-list')).toContainText('新手村')
  await host.inspect('home-host')
  await host.press('old.json')
  await see(host.page.getByLabel('Map name')).toHaveValue('钢铁要塞')
})

test.skipIf(!has('godot3-server'))('the GDScript in the docs reads an exported level', async () => {
  const [room, project] = [await (await serve()).create(), folder()]
  const [, script] = /```gdscript\n(.*?)```/s.exec(readFileSync('docs/games.md', 'utf8'))!
  writeFileSync(join(project, 'level.json'), await (await room.get('/export')).text())
  writeFileSync(join(project, 'load.gd'), script)
  const output = execFileSync('godot3-server', ['--script', 'load.gd'], {
    cwd: project,
    encoding: 'utf8',
    env: { ...process.env, HOME: project },
  })
  expect(output).toContain('新手村 9')
})
