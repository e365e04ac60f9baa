import { expect, test } from 'vitest'
import { allObjects } from '../../shared/level/extent.ts'
import { open, person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

const show = async ({ page }, name) => {
  await page.getByRole('button', { name }).first().click()
  await see(page.locator('.message')).toContainText('Different from now')
}
const says = ({ page }, text) => see(page.locator('.message')).toContainText(text)
const selectAll = ({ page }) => page.locator('map-canvas canvas').last().press('Control+a')

async function goOffline({ context, page }) {
  await context.setOffline(true)
  await see(page.locator('.save-state')).toContainText('Offline')
}

/** Closes a tab as a person does, agreeing to any warning. Returns whether there was one. */
async function closeTab({ page }) {
  let warned = false
  page.on('dialog', (dialog) => ((warned = true), dialog.accept()))
  await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })])
  return warned
}

test('deleted layers and objects come back by area or by layer, and nothing is called restored that is not', async () => {
  const room = await (await serve()).create({ template: 'topdown', name: 'Town' })
  const [ann, bo] = [await person(room.link()), await room.join()]
  const [names, objects] = [() => bo.layers.map(({ name }) => name), () => allObjects(bo.level).length]
  const [layers, count] = [names(), objects()]
  const scenery = bo.layers.find(({ name }) => name === 'Scenery')!.id
  await ann.press('History')
  await show(ann, /First version/)
  await selectAll(ann)
  await ann.press('Restore only the selection')
  await says(ann, 'There is nothing to restore')

  bo.document.removeLayer(scenery)
  for (const { id } of allObjects(bo.level)) bo.document.removeObject(id)
  await expect.poll(() => ann.editor(({ document }) => document.level.layers.length)).toBe(layers.length - 1)
  await ann.press('Restore only the selection')
  await says(ann, 'Restored. Undo takes it back.')
  await expect.poll(() => [names(), objects()]).toEqual([layers, count])

  await ann.press('Undo')
  await show(ann, /First version/)
  await ann.press('Restore one layer…')
  await see(ann.page.locator('dialog option:checked')).toHaveText('Scenery (deleted since)')
  await ann.inspect('restore-layer')
  await ann.press('Restore')
  await expect.poll(() => [names(), objects()]).toEqual([layers, 0])

  bo.document.updateMap({ bounds: { x: 0, y: 0, width: 10, height: 10 } })
  await expect.poll(() => ann.editor(({ document }) => document.level.bounds.width)).toBe(10)
  await show(ann, /First version/)
  await selectAll(ann)
  await ann.press('Restore only the selection')
  await see(ann.page.locator('dialog')).toContainText('outside the map as it is now')
  await ann.inspect('restore-notes')
})

test.for([
  ['tank-1', [2, 2], [8, 2]],
  ['reversi', [1, 1], [6, 6]],
] as const)(
  'an area of a %s map is selected on the old version and restored',
  async ([template, inside, outside]) => {
    const room = await (await serve()).create({ template })
    const [ann, bo] = [await person(room.link()), await room.join()]
    const layer = bo.layers[0].id
    const values = () => [inside, outside].map(([x, y]) => bo.cell(layer, x, y))
    const before = values()
    bo.paint(
      layer,
      [inside, outside].map(([x, y], i) => ({ x, y, value: before[i] === 1 ? 2 : 1 })),
    )
    const painted = values()
    await expect.poll(() => ann.cell(...outside)).toBe(painted[1])
    await ann.press('History')
    await show(ann, /First version/)
    await ann.drag([0, 0], [3, 3])
    await ann.inspect(`restore-area-${template}`)
    await ann.press('Restore only the selection')
    await expect.poll(values).toEqual([before[0], painted[1]])
    expect(await ann.editor(({ view }) => view.selection)).toBeUndefined()
  },
)

test('an old version is exported as it is shown, and restoring it keeps the name of the level file', async () => {
  const server = await serve()
  const room = await server.create({ template: 'tank-1', name: 'Town' })
  const ann = await person(room.link())
  await expect.poll(() => server.levelFile('Town.json')).toBeDefined()
  const { map } = server.levelFile('Town.json')
  await ann.type('Map name', 'level1')
  await ann.click(0, 5)
  await ann.click(0, 6)
  await expect.poll(() => server.levelFile('level1.json')?.map[6][0]).toBe(1)
  await ann.press('History')
  await show(ann, /First version/)
  await ann.press('Export')
  await see(ann.page.locator('dialog h2')).toHaveText('Export this old version')
  const { name, buffer } = await ann.download(() => ann.press('Export'))
  expect([name, JSON.parse(buffer).map]).toEqual(['Town.json', map])
  await ann.press('Restore')
  await says(ann, 'keep their name')
  await expect.poll(() => server.levelFile('level1.json')?.map).toEqual(map)
  expect(server.levelFile('Town.json')).toBeUndefined()
})

test('a large delete keeps a version that brings the painting back', async () => {
  const ann = await person((await (await serve()).create({ template: 'topdown' })).link())
  await ann.press('Brush')
  await ann.pickTiles([3, 3])
  await ann.click(2, 2)
  const painted = await ann.cell(2, 2)
  await selectAll(ann)
  await ann.page.keyboard.press('Delete')
  await ann.press('History')
  await show(ann, /Before a large change/)
  await ann.press('Restore')
  expect(await ann.editor(({ view }) => view.version)).toBeUndefined()
  expect(await ann.cell(2, 2)).toBe(painted)
})

test('versions made offline hold the map as it was, outlive the tab, and go with the edits from the home page', async () => {
  const server = await serve()
  const room = await server.create()
  const [ann, bo] = [await person(room.link()), await room.join()]
  const layer = bo.layers[0].id
  await ann.saved()
  await ann.press('History')
  await ann.page.getByRole('button', { name: /First version/ }).waitFor()
  await goOffline(ann)
  await ann.click(0, 5)
  await ann.press('Name this version')
  await ann.type('Name', 'Good one')
  await ann.press('OK')
  await ann.page.getByRole('button', { name: /Good one/ }).waitFor()
  await ann.click(0, 6)
  await ann.press('Clear')
  await see(ann.page.getByText('In this browser until it is sent')).toHaveCount(2)
  await show(ann, /Good one/)
  await ann.inspect('offline-versions')
  expect(await closeTab(ann)).toBe(true)

  await ann.context.setOffline(false)
  const home = await open(ann.context, server.origin)
  await expect.poll(() => bo.level.cells.chunk(layer, 0)?.some(Boolean) ?? false).toBe(false)
  await see(home.page.locator('.unsent')).toHaveCount(0)
  const again = await open(ann.context, room.link())
  await again.press('History')
  for (const [name, cells] of [
    [/Good one/, [1, 0]],
    [/Before clearing/, [1, 1]],
  ]) {
    await show(again, name)
    expect([await again.cell(0, 5), await again.cell(0, 6)]).toEqual(cells)
    await again.press('Back to now')
  }
  await see(again.page.locator('.save-state')).toContainText('Saved')
  expect(await closeTab(again)).toBe(false)
})

test('edits that cannot be sent stay marked, even after another tab has saved, until they can be', async () => {
  const server = await serve()
  const room = await server.create()
  const ann = await person(room.link())
  const other = await open(ann.context, room.link())
  for (const tab of [ann, other]) await tab.saved()
  await goOffline(ann)
  await ann.click(0, 5)
  await closeTab(ann)
  await ann.context.setOffline(false)
  await other.click(0, 6)
  await other.saved()

  let reachable = false
  await other.page.routeWebSocket(/sync/, (socket) => (reachable ? socket.connectToServer() : socket.close()))
  await other.page.getByRole('link', { name: 'Maps' }).click()
  await see(other.page.locator('.unsent')).toHaveText('Has edits that are only in this browser')
  await other.inspect('home-unsent')
  await other.page.getByRole('button', { name: /^Forget/ }).click()
  await see(other.page.locator('dialog')).toContainText('lost for good')
  await other.press('Cancel')
  reachable = true
  await other.page.evaluate(() => dispatchEvent(new Event('online')))
  await see(other.page.locator('.unsent')).toHaveCount(0)
  const bo = await room.join()
  expect(bo.cell(bo.layers[0].id, 0, 5)).toBe(1)
})

test('the browser is asked to keep its storage once edits are only there', async () => {
  const room = await (await serve()).create()
  const ann = await person(room.link().replace('127.0.0.1', 'localhost'), {
    before: () => {
      if (isSecureContext) StorageManager.prototype.persist = async () => (window.asked = true)
    },
  })
  await ann.click(0, 5)
  await ann.saved()
  await goOffline(ann)
  expect(await ann.page.evaluate(() => window.asked)).toBeUndefined()
  await ann.click(0, 6)
  expect(await ann.page.evaluate(() => window.asked)).toBe(true)
})
