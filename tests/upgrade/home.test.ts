import { expect, it } from 'vitest'
import { onLan, person } from '../setup/browser.ts'
import { contentOf, enter, released, serveReleased, unpacked } from './release.ts'

it('sends from the home page the edits that a browser of 0.1.0 had not, which carry no mark', async () => {
  const server = await serveReleased()
  const { town } = released.rooms
  const teammate = await enter(server, town)
  const [stored] = JSON.parse(String(unpacked('browser.json.gz'))).origins
  await person(server.origin, {
    storageState: { cookies: [], origins: [{ ...stored, origin: onLan(server.origin) }] },
  })
  await expect.poll(() => contentOf(teammate)).toEqual({ ...released.browser.sent, scripts: town.scripts })
})
