import type { Connection } from '../../shared/connection/connection.ts'
import { parseLink, type RoomAddress } from '../../shared/connection/link.ts'
import type { Keys } from '../../shared/connection/protocol.ts'
import { Disposables } from '../ui/disposables.ts'
import { json } from './api.ts'
import { addressOf, rememberRoom, knownRoom } from './known-rooms.ts'

const keysOf = (id: string): Partial<Keys> => knownRoom(id)?.keys ?? {}

/** Keeps the keys, and puts the edit link in the address bar, which people copy to share the room. */
export function keepOwnerKeys(id: string, keys: Partial<Keys>): void {
  const place = /&.*/.exec(location.hash)?.[0] ?? ''
  history.replaceState(null, '', addressOf(rememberRoom(id, { keys })) + place)
}

/** The room in the address bar. A browser that owns it enters as the owner, by the edit link or with no key at all. */
export function addressToOpen(): RoomAddress {
  const id = location.pathname.split('/')[2] ?? ''
  const { owner, edit } = keysOf(id)
  const shown = /^#([\w-]*)/.exec(location.hash)?.[1]
  if (!owner || (shown && shown !== edit && shown !== owner)) return parseLink(location.href)
  keepOwnerKeys(id, {})
  return { origin: location.origin, id, key: owner }
}

/** The edit or view key that this page may hand on. Undefined while its own key could be the owner's. */
export function keyToShare({ address: { id, key } }: Connection): string | undefined {
  const { owner, edit, view } = keysOf(id)
  return key === owner ? edit : [edit, view].find((known) => known === key)
}

async function learnKeys(connection: Connection, signal: AbortSignal): Promise<void> {
  const { role, address } = connection
  if (role) rememberRoom(address.id, { keys: { [role]: address.key } })
  if (role !== 'owner') return
  keepOwnerKeys(address.id, {})
  // Another device may have replaced them.
  const { edit, view } = (await json<{ keys: Keys }>(connection.request('', { signal }))).keys
  keepOwnerKeys(address.id, { edit, view })
}

/** The owner key was replaced elsewhere, but the edit link that this page was opened by may still work. */
function giveUpOwnerKey(connection: Connection): void {
  const { id, key } = connection.address
  const { owner, edit } = keysOf(id)
  if (key !== owner || !edit) return
  rememberRoom(id, { keys: { owner: undefined } })
  // A page that has been in the room stays as it is, with its banner.
  if (!connection.role) location.reload()
}

/** Keeps this browser's keys to a room, and the one that the page uses, in step with the server and with other tabs. */
export function followKeys(connection: Connection): Disposables {
  const following = new Disposables()
  const { id } = connection.address
  let state = connection.state
  const stop = connection.onChange(() => {
    if (state === connection.state) return
    state = connection.state
    if (state === 'online') learnKeys(connection, following.signal).catch(() => {})
    if (connection.refusal?.code === 'badKey') giveUpOwnerKey(connection)
  })
  following.add(stop)
  following.listen('storage', () => {
    const { owner } = keysOf(id)
    if (connection.role === 'owner' && owner && owner !== connection.address.key) connection.useKey(owner)
  })
  return following
}
