import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { inNewRoom } from '../setup/page-state.ts'

test('a script that is deleted while a teammate writes it can be brought back', async () => {
  const { ann, room } = await inNewRoom()
  const bo = await person(room.link())
  for (const one of [ann, bo]) await one.press('Scripts')
  await ann.press('Maze')
  await bo.press('Edit Maze')
  await bo.page.locator('.cm-content').click()
  await bo.editor(({ connection }) => connection.disconnect())
  await bo.page.keyboard.press('Control+End')
  await bo.page.keyboard.type('// more')
  await ann.press('Delete Maze')
  await ann.press('Delete')
  await see(ann.button('Edit Maze')).toHaveCount(0)
  await see(ann.button('Bring back')).toHaveCount(0)

  await bo.editor(({ connection }) => connection.connect())
  await see(ann.page.locator('late-work-banner')).toContainText('Maze')
  await ann.press('Bring back')
  await see(ann.button('Bring back')).toHaveCount(0)
  await ann.press('Edit Maze')
  await ann.page.locator('.cm-content').press('Control+End')
  await see(ann.page.locator('.cm-content')).toContainText('// more')
})

test("the terrain in hand stays the same one when a teammate's goes ahead of it", async () => {
  const { ann, room } = await inNewRoom()
  const bo = await person(room.link())
  const chips = ann.page.getByRole('group', { name: 'Terrains' }).getByRole('button')
  const [count, name] = [await chips.count(), await chips.nth(1).innerText()]
  await chips.nth(1).click()
  await bo.saved()
  await bo.editor(({ document, level }) => {
    const [tileset] = level.tilesets
    const [set] = tileset.wangSets
    const terrains = [{ ...set.terrains[0], name: 'Lava' }, ...set.terrains]
    const tiles = set.tiles.map(({ id, wang }) => ({
      id,
      wang: wang.map((terrain) => terrain && terrain + 1),
    }))
    document.edit(tileset, { wangSets: tileset.wangSets.with(0, { ...set, terrains, tiles }) })
  })
  await see(chips).toHaveCount(count + 1)
  expect(await chips.and(ann.page.locator('[aria-pressed=true]')).innerText()).toBe(name)
})

test('a comment that is not sent yet outlives a reload, and stays with its cell', async () => {
  const { ann } = await inNewRoom()
  const box = ann.page.getByLabel('Write a comment')
  await ann.press('Comment')
  await ann.click(2, 2)
  await box.fill('Too steep')
  await ann.page.reload()
  await ann.press('Comment')
  await ann.click(5, 5)
  await see(box).toHaveValue('')
  await ann.click(2, 2)
  await see(box).toHaveValue('Too steep')
  await ann.press('Send')
  await see(ann.page.getByLabel('Reply')).toHaveValue('')
})
