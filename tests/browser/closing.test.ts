import { expect, test } from 'vitest'
import { person, see } from '../setup/browser.ts'
import { BLANK } from '../setup/page-state.ts'
import { openEditAndClose, resourcesOf, trackResources } from '../setup/resources.ts'
import { serve } from '../setup/server.ts'

const NOTHING = { timers: 0, frames: 0, sockets: 0, databases: 0, bitmaps: 0, closedMaps: 0 }

async function inTrackedPage(options = {}) {
  const room = await (await serve()).create(BLANK)
  const ann = await person(room.link(), { before: trackResources, ...options })
  await ann.saved()
  return ann
}

test('opening and closing a map 200 times leaves no listener, timer, socket or picture behind', async () => {
  const ann = await inTrackedPage({ viewport: { width: 320, height: 400 } })
  await ann.settled()
  const whileOpen = await resourcesOf(ann)
  for (const kind of ['timers', 'sockets', 'databases', 'bitmaps']) expect(whileOpen[kind]).toBeGreaterThan(0)

  expect(await openEditAndClose(ann, 1)).toBe(0)
  await expect.poll(() => resourcesOf(ann)).toMatchObject(NOTHING)
  const afterOne = await resourcesOf(ann)
  expect(await openEditAndClose(ann, 200)).toBe(0)
  await expect.poll(() => resourcesOf(ann)).toEqual(afterOne)
}, 300_000)

test('a map that is closed with a panel, a dialog or a game open, or while it opens, leaves nothing', async () => {
  const ann = await inTrackedPage()
  for (const [name, shown] of [
    ['History', 'history-panel .version'],
    ['Scripts', 'scripts-panel button'],
    ['Edit the tileset', 'dialog sheet-view'],
    ['Play', 'walk-game canvas'],
  ]) {
    await ann.press(name)
    await see(ann.page.locator(shown).first()).toBeVisible()
    await ann.closeMap()
    await see(ann.page.locator('dialog')).toHaveCount(0)
    await expect.poll(() => resourcesOf(ann), { message: name }).toMatchObject(NOTHING)
    await ann.openMap()
  }
  await ann.page.locator('room-loader').evaluate((loader) => Promise.all([loader.open(), loader.close()]))
  await expect.poll(() => resourcesOf(ann)).toMatchObject(NOTHING)
  await see(ann.page.locator('room-loader > *')).toHaveCount(0)
})

test('the tool stays in hand when a map is opened again, and what was typed or unsent is kept', async () => {
  const ann = await inTrackedPage()
  await ann.editor(({ connection }) => connection.disconnect())
  await ann.press('Eraser')
  await ann.click(0, 0)
  await ann.page.locator('properties-panel').getByLabel('Name', { exact: true }).fill('Meadow')
  await ann.closeMap()
  await ann.openMap()
  await ann.saved()
  await see(ann.button('Eraser')).toHaveAttribute('aria-pressed', 'true')
  expect([await ann.cell(0, 0), await ann.editor(({ layer }) => layer.name)]).toEqual([0, 'Meadow'])
  await ann.page.keyboard.press('g')
  await see(ann.button('Grid lines')).toHaveAttribute('aria-pressed', 'true')
})
