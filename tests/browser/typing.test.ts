import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { inNewRoom, messageOf } from '../setup/page-state.ts'

const fieldOf = (one, label, within = 'body') =>
  one.page.locator(within).getByLabel(label, { exact: true }).last()

test('what is being typed is not called saved, and Ctrl+S or a reload saves it', async () => {
  const { ann, server } = await inNewRoom()
  const ground = () => server.levelFile('Town.json').layers[0]
  await ann.press('Add a property')
  await ann.type('Name', 'story', 'dialog')
  await ann.press('Add')
  await ann.saved()
  await fieldOf(ann, 'story').fill('Once')
  await see(ann.page.locator('.save-state')).toHaveText('Editing…')
  await ann.page.keyboard.press('Control+s')
  await see(messageOf(ann)).toContainText('saved')
  expect(ground().properties).toMatchObject([{ name: 'story', value: 'Once' }])
  await ann.saved()
  await see(fieldOf(ann, 'story')).toBeFocused()

  await ann.page.keyboard.type(' upon')
  ann.page.on('dialog', (leaving) => leaving.accept())
  await ann.page.reload()
  await see(fieldOf(ann, 'story')).toHaveValue('Once upon')

  await ann.press('Edit the tileset')
  await ann.press('Tileset')
  await fieldOf(ann, 'Offset X', 'dialog').fill('3')
  await ann.page.keyboard.press('Control+s')
  await expect.poll(() => server.levelFile('Town.json').tilesets[0].offsetX).toBe(3)
  await fieldOf(ann, 'Name', 'dialog').fill('Village')
  await ann.page.keyboard.press('Escape')
  await expect.poll(() => server.levelFile('Town.json').tilesets[0].name).toBe('Village')
})

test("typing outlasts a teammate's change to the same field, and never lands on another thing", async () => {
  const { ann, room } = await inNewRoom()
  const bo = await person(room.link())
  const names = (one) => one.editor(({ level }) => level.layers.map(({ name }) => name))
  await fieldOf(ann, 'Name').fill('Soil')
  await bo.type('Name', 'Earth')
  await see(ann.button('Earth')).toBeVisible()
  await see(fieldOf(ann, 'Name')).toHaveValue('Soil')
  await ann.page.keyboard.press('Enter')
  await see(bo.button('Soil')).toBeVisible()

  await fieldOf(ann, 'Name').fill('Mud')
  await bo.press('Delete the layer')
  await see(fieldOf(ann, 'Name')).toHaveValue('Scenery')
  await ann.page.keyboard.press('Control+s')
  await ann.saved()
  expect(await names(ann)).toEqual(['Scenery', 'Objects'])
})
