import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { open, person, see } from '../setup/browser.ts'
import { serve } from '../setup/server.ts'

/** Keeps what the page puts on the clipboard. */
function watchCopies() {
  addEventListener('copy', (event) => {
    document.body.dataset.copied = event.clipboardData.getData('text/plain')
  })
}

const roleOf = (one) => one.editor(({ connection }) => connection.state === 'online' && connection.role)

test('the owner key leaves neither by the address bar nor by a copied place', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown' })
  for (const [role, shown] of [
    ['owner', 'edit'],
    ['view', 'view'],
  ]) {
    const ann = await person(`${room.link(role)}&at=40,50,2`, { before: watchCopies })
    const link = new RegExp(`/r/${room.id}#${room.keys[shown]}&at=40,50,2$`)
    await see(ann.page).toHaveURL(link)
    await ann.command('Copy a link to this place')
    await see(ann.page.locator('body')).toHaveAttribute('data-copied', link)
    await ann.page.reload()
    await expect.poll(() => roleOf(ann)).toBe(role)
  }
})

test('the owner replaces the owner link and works on, and a browser with the old one is owner no more', async () => {
  const server = await serve()
  const room = await server.create({ template: 'topdown', name: 'Town' })
  const [ann, bob] = [await person(room.link('owner')), await person(room.link('owner'))]
  const otherTab = await open(ann.context, room.link('owner'))
  for (const one of [ann, bob, otherTab]) await see(one.page).toHaveURL(new RegExp(room.keys.edit))
  await ann.page.bringToFront()
  await ann.press('Share')
  await ann.page.getByText('For your other devices').click()
  await ann.inspect('share-owner')
  await ann.press('Replace the Owner link')
  await ann.inspect('replace-owner')
  await ann.press('Replace')
  const field = ann.page.getByLabel('Owner link', { exact: true })
  await see(field).not.toHaveValue(new RegExp(room.keys.owner))
  const owner = (await field.inputValue()).split('#')[1]
  expect((await (await server.api(room.path, owner)).json()).role).toBe('owner')
  await ann.page.keyboard.press('Escape')

  await see(bob.page.locator('.save-state')).toHaveText('Disconnected')
  for (const tab of [ann, otherTab]) await expect.poll(() => roleOf(tab)).toBe('owner')
  await ann.editor(({ document }) => document.updateMap({ name: 'City' }))
  await ann.saved()
  for (const one of [ann, bob]) await one.page.reload()
  await expect.poll(async () => [await roleOf(ann), await roleOf(bob)]).toEqual(['owner', 'edit'])
  expect(ann.page.url()).not.toContain(owner)

  await expect.poll(() => server.levelFile('City.json')).toBeDefined()
  writeFileSync(join(server.levels, 'City.json'), '"by hand"')
  await ann.command('Save')
  await see(bob.page.locator('.save-state')).toContainText('the map goes to City (2).json')
  await ann.inspect('left-alone')
})
