import { expect, test } from 'vitest'
import { checkout } from '../cli/checkout.ts'
import { see } from '../setup/browser.ts'
import { inNewRoom, messageOf } from '../setup/page-state.ts'

test('an update and a whole restore that need a locked layer change nothing, and work once it is unlocked', async () => {
  const { ann, room } = await inNewRoom()
  const painted = () =>
    ann.editor(({ document }) =>
      ['ground', 'scenery'].map((id) => document.level.cells.chunk(id, 0)?.[0] ?? 0),
    )
  const toggleLock = () => ann.editor(({ locks }) => locks.toggle('scenery'))
  async function actLockedThenUnlocked(act) {
    const before = await painted()
    await toggleLock()
    await act()
    await see(ann.page.locator('.toast')).toContainText('"Scenery" is locked')
    await ann.page.locator('.toast').click()
    expect(await painted()).toEqual(before)
    await toggleLock()
    await act()
  }

  const folder = checkout(room)
  await folder.pull()
  const json = JSON.parse(folder.text())
  for (const { data } of json.layers) if (data) data[0][0] = 3
  const file = { name: 'town.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(json)) }
  await actLockedThenUnlocked(() => ann.choose(() => ann.command('Update from'), [file]))
  await see(messageOf(ann)).toHaveText('Changes merged: 2.')
  expect(await painted()).toEqual([3, 3])

  await ann.press('History')
  await ann.page
    .getByRole('button', { name: /First version/ })
    .first()
    .click()
  await actLockedThenUnlocked(() => ann.press('Restore'))
  await see(messageOf(ann)).toContainText('Restored.')
  expect(await painted()).toEqual([0, 0])
})
