import { expect, test } from 'vitest'
import { makeObject } from '../../shared/level/object.ts'
import { makeTile } from '../../shared/level/tileset.ts'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

async function twoIn(template) {
  const room = await (await serve()).create({ template })
  const [ann, bo] = [await person(room.link()), await person(room.link())]
  await ann.press('Play')
  await bo.press('Join')
  return { room, ann, bo }
}

test('a second person joins a tank battle, which never changes the map and ends when its host leaves', async () => {
  const { room, ann, bo } = await twoIn('tank-3')
  const before = await (await room.get('/level')).text()
  const second = () => ann.editor(({ people }) => people.me.play.game.tanks.find(({ seat }) => seat === 1)?.y)
  await see(bo.page.getByText('You are player 2')).toBeVisible()
  await bo.page.keyboard.down('ArrowUp')
  await ann.page.keyboard.down('Space')
  await expect.poll(second).toBeLessThan(180)
  await bo.inspect('play-tank')
  await ann.page.keyboard.press('p')
  await see(bo.page.getByText('Paused')).toBeVisible()
  await ann.page.keyboard.press('Escape')
  await see(bo.page.getByText('The game has ended.')).toBeVisible()
  await see(ann.button('Fill')).toBeVisible()
  expect(await (await room.get('/level')).text()).toBe(before)
})

test('two people play Reversi, and the game survives a reload', async () => {
  const { ann, bo } = await twoIn('reversi')
  await ann.press('Play Black')
  await bo.press('Play White')
  await ann.press('a1 Empty')
  await see(ann.page.getByText('Illegal move.')).toBeVisible()
  await ann.press('f5 Empty')
  await see(bo.page.getByText('White to move.')).toBeVisible()
  await bo.press('d6 Empty')
  await see(ann.button('d5 White')).toBeVisible()
  await ann.inspect('play-reversi')
  await ann.page.reload()
  await ann.press('Play')
  await see(ann.page.locator('.reversi .disc')).toHaveCount(6)
  expect(await ann.cell(5, 4)).toBe(0)
})

test('two people walk a map, see each other, and are stopped by solid tiles', async () => {
  const { ann, bo } = await twoIn('infinite')
  await see(ann.page.locator('.position')).toHaveText('row 9, column 14')
  await ann.page.keyboard.down('ArrowUp')
  await expect.poll(() => bo.editor(({ people }) => Math.floor(people.others[0].play.y / 4))).toBe(24)
  await bo.inspect('play-walk')
  await see(ann.page.locator('.position')).toHaveText('row 6, column 14')
  await bo.press('Settings')
  await bo.page.getByLabel('Show chunks').check()
  await see(bo.page.locator('.position')).toContainText('9 live, 0 pooled')
  await bo.inspect('play-chunks')
})

test('a watcher joins the walk, and a layer, an object class or collision shapes block the way', async () => {
  const room = await (await serve()).create({ template: 'topdown', cols: 9, rows: 1 })
  const bot = await room.join()
  bot.paint('scenery', [{ x: 2, y: 0, value: 1 }])
  bot.paint('ground', [{ x: 6, y: 0, value: 2 }])
  bot.document.updateTileset(0, {
    tiles: [makeTile({ id: 1, collision: [makeObject({ width: 16, height: 16 })] })],
  })
  bot.document.addObject('objects', makeObject({ class: 'spawn', shape: 'point', x: 8, y: 8 }))
  bot.document.addObject('objects', makeObject({ class: 'solid', x: 64, width: 16, height: 16 }))
  const [ann, bo] = [await person(room.link()), await person(room.link())]
  await bo.press('Play')
  await ann.press('Watch')
  await ann.press('Join')
  await ann.press('Settings')
  const x = () => ann.editor(({ people }) => people.me.play.x)
  for (const [blocker, wall] of [
    ['A layer', 32],
    ['An object class', 64],
    ['Collision shapes', 96],
  ]) {
    await ann.page.getByLabel('What blocks').selectOption(blocker)
    if (wall === 32) await ann.page.getByRole('combobox', { name: 'Layer' }).selectOption('Scenery')
    await ann.page.locator('.position').click()
    await ann.page.keyboard.down('ArrowRight')
    await expect.poll(x).toBeGreaterThan(wall - 6)
    await ann.page.evaluate(async () => {
      for (let frame = 0; frame < 15; frame++) await new Promise(requestAnimationFrame)
    })
    await ann.page.keyboard.up('ArrowRight')
    expect(await x()).toBeLessThan(wall)
  }
})
