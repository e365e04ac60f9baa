import { expect, it } from 'vitest'
import { onLan, person } from '../setup/browser.ts'
import { contentOf, enter, released, serveReleased, unpacked } from './release.ts'

it('sends the edits that a browser of 0.1.0 had not, and keeps what teammates did meanwhile', async () => {
  const server = await serveReleased()
  const { town } = released.rooms
  const [stored] = JSON.parse(String(unpacked('browser.json.gz'))).origins
  const storageState = { cookies: [], origins: [{ ...stored, origin: onLan(server.origin) }] }
  const cho = await person(server.origin, { storageState })
  await cho.page.getByRole('link', { name: 'Town' }).click()
  await cho.saved()
  expect(await cho.editor(({ connection }) => connection.role)).toBe('owner')
  expect(contentOf(await enter(server, town))).toEqual({ ...released.browser.sent, scripts: town.scripts })
})
