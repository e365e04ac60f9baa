import { expect, test } from 'vitest'
import { makeLayer } from '../../server/library.ts'
import { see } from '../setup/browser.ts'
import { plain } from '../setup/levels.ts'
import { inNewRoom, messageOf, objectsOf, paintedIn } from '../setup/page-state.ts'

/** Ground and Objects have content, and are locked through a group. Scenery has content and is free. */
async function lockedTown() {
  const { ann, room } = await inNewRoom()
  const bot = await room.join()
  const { document } = bot
  document.addLayer(makeLayer('group', { id: 'done', name: 'Done' }))
  document.addLayer(makeLayer('value', { id: 'zones', name: 'Zones' }), { parent: 'done' })
  document.addLayer(
    makeLayer('object', { id: 'props', name: 'Props', objects: [{ id: 'cart', name: 'Cart' }] }),
  )
  document.moveLayer('ground', { parent: 'done' })
  document.moveLayer('objects', { parent: 'done' })
  document.addObject('objects', { ...document.findObject('cart')!.object, id: 'well', name: 'Well' })
  for (const layer of ['ground', 'scenery']) bot.paint(layer, [{ x: 11, y: 9, value: 3 }])
  await expect.poll(() => bot.document.findObject('well')!.object.number).toBeDefined()
  await expect.poll(() => paintedIn(ann, 'scenery')).toHaveLength(1)
  await ann.press('Lock Done for me')
  const locked = () => plain({ ...bot.level, layers: bot.level.layers.filter(({ id }) => id === 'done') })
  const before = locked()
  async function expectUntouched() {
    await ann.saved()
    await bot.saved()
    expect(locked()).toEqual(before)
  }
  async function expectRefusal(within = '.toast') {
    await see(ann.page.locator(within)).toContainText('is locked')
    await ann.page.locator(within).click()
    await expectUntouched()
  }
  return { ann, bot, expectUntouched, expectRefusal }
}

test('forms, the layer list, a resize and the tileset leave a locked layer alone', async () => {
  const { ann, bot, expectRefusal } = await lockedTown()
  await ann.press('Objects')
  await see(ann.page.getByLabel('Opacity')).toBeDisabled()
  await ann.page.getByRole('button', { name: /^Well/ }).click()
  await see(ann.page.getByLabel('X', { exact: true })).toBeDisabled()
  await ann.inspect('locked')
  for (const action of ['Delete the layer', 'Add: Tile layer']) {
    await ann.press(action)
    await expectRefusal()
  }
  await ann.press('Props')
  await ann.page.getByRole('button', { name: /^Cart/ }).click()
  await ann.page.getByLabel('Layer', { exact: true }).selectOption('Objects')
  await expectRefusal()
  await see(ann.page.getByLabel('Layer', { exact: true })).toHaveValue('Props')

  await ann.press('Scenery')
  await ann.click(2, 2, { button: 'right' })
  await ann.press('Cell')
  await ann.type('Zones', 4)
  await expectRefusal()
  await see(ann.page.getByLabel('Zones', { exact: true }).last()).toHaveValue('0')
  await ann.command('Resize')
  await ann.type('Columns', 11)
  await ann.press('Resize')
  await expectRefusal('.failure')
  await ann.press('Cancel')
  await expect(ann.editor(({ document }) => document.removeTileset(0))).rejects.toThrow('"Ground" is locked')

  bot.paint('ground', [{ x: 0, y: 0, value: 1 }])
  await expect.poll(() => paintedIn(ann)).toEqual(['0,0', '11,9'])
})

test('Replace and Clear skip locked layers, and a script that needs one changes nothing', async () => {
  const { ann, expectUntouched, expectRefusal } = await lockedTown()
  await ann.press('Scenery')
  await ann.command('Replace a tile')
  await ann.page.locator('dialog .tiles button').click()
  await ann.press('Replace')
  await see(messageOf(ann)).toHaveText('Locked layers were left as they are: Ground.')
  expect(await ann.cell(11, 9)).not.toBe(3)
  await ann.command('Clear')
  await see(messageOf(ann)).toContainText('Zones, Ground, Objects')
  expect([
    await paintedIn(ann, 'scenery'),
    await ann.editor(({ level }) => level.layers.at(-1).objects),
  ]).toEqual([[], []])
  await expectUntouched()

  async function runScript(name, layers) {
    const paint = layers.map((layer) => `map.layer('${layer}').set(1, 1, 5)`).join('; ')
    const buffer = Buffer.from(`export const kind = 'action'\nexport default (map) => { ${paint} }`)
    await ann.choose(
      () => ann.press('Open a file'),
      [{ name: `${name}.js`, mimeType: 'text/javascript', buffer }],
    )
    await ann.press(`Run ${name}`)
  }
  await ann.press('Scripts')
  await runScript('both', ['Scenery', 'Ground'])
  await expectRefusal()
  expect(await paintedIn(ann, 'scenery')).toEqual([])
  await runScript('free', ['Scenery'])
  await expect.poll(() => paintedIn(ann, 'scenery')).toEqual(['1,1'])
})

test('undo still works on a layer that was locked since', async () => {
  const { ann } = await inNewRoom()
  await ann.press('Objects')
  await ann.press('Add a point')
  await ann.click(2, 2)
  await ann.press('Lock Objects for me')
  await ann.click(3, 3)
  expect(await objectsOf(ann)).toHaveLength(1)
  await ann.press('Undo')
  expect(await objectsOf(ann)).toEqual([])
})
