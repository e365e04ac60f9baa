import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { block, checkout, team } from '../cli/checkout.ts'
import { person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

test('an update can be undone and made again, and a file of uncertain origin is shown first', async () => {
  const { room, paint, values } = await team(await serve(), { template: 'topdown', name: 'town' })
  const [folder, ann] = [checkout(room), await person(room.link())]
  const update = () => {
    const file = {
      name: 'town.json',
      mimeType: 'application/json',
      buffer: readFileSync(folder.at('town.json')),
    }
    return ann.choose(() => ann.command('Update from'), [file])
  }
  const corner = async () => (await values(block(0, 0, 1, 1, 0)))[0]
  await folder.pull()
  const before = await corner()
  folder.paint(block(0, 0, 1, 1, 60))
  for (let round = 0; round < 2; round++) {
    await update()
    await see(ann.page.locator('.message')).toHaveText('Changes merged: 1.')
    await expect.poll(corner).toBe(60)
    await ann.press('Undo')
    await expect.poll(corner).toBe(before)
  }

  await paint(block(3, 12, 8, 6, 15))
  await checkout(room).pull()
  await update()
  const dialog = ann.page.locator('dialog')
  await see(dialog).toContainText('any of 2 versions')
  await dialog.getByLabel('Replace the map with the file').check()
  await see(dialog).toContainText('Changes: 49.')
  await ann.inspect('update-preview')
  expect(await corner()).toBe(before)
  await dialog.getByLabel("Keep the room's side").check()
  await ann.press('Update the map')
  await expect
    .poll(() =>
      values([
        { x: 0, y: 0 },
        { x: 3, y: 12 },
      ]),
    )
    .toEqual([60, 15])
})

test("the page's own export comes back with no question, whatever others pulled meanwhile", async () => {
  const { room, paint, values } = await team(await serve(), { template: 'tank-1', name: 'town' })
  const [folder, ann] = [checkout(room), await person(room.link())]
  await ann.command('Export')
  await see(ann.page.locator('dialog')).toContainText('Level JSON')
  const file = await ann.download(() => ann.press('Export'))
  const places = block(3, 3, 2, 1, 0)
  const [first, second] = (await values(places)).map((value) => (value === 2 ? 1 : 2))
  await paint([{ ...places[0], value: first }])
  await checkout(room).pull()
  folder.write('town.json', file.buffer)
  folder.paint([{ ...places[1], value: second }])
  await ann.choose(() => ann.command('Update from'), [{ ...file, buffer: Buffer.from(folder.text()) }])
  await see(ann.page.locator('.message')).toHaveText('Changes merged: 1.')
  await expect.poll(() => values(places)).toEqual([first, second])
})
