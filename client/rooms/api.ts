import type { Connection } from '../../shared/connection/connection.ts'
import type { Keys } from '../../shared/connection/protocol.ts'
import { request, RequestError } from '../../shared/connection/request.ts'
import type { Message } from '../../shared/messages/message.ts'
import { t } from '../locales/language.ts'
import { askText } from '../ui/fields.ts'
import { addressOf, rememberRoom } from './known-rooms.ts'

const [HOST, TOKEN] = ['tileroom.host', 'tileroom.token']

export const hostKey = {
  get: () => localStorage.getItem(HOST) ?? undefined,
  set: (key: string | undefined) => (key ? localStorage.setItem(HOST, key) : localStorage.removeItem(HOST)),
}

export const callApi = (path: string, key?: string, init?: RequestInit) =>
  request(`${location.origin}/api${path}`, key, init)

export const jsonRequest = (body: object, method = 'POST'): RequestInit => ({
  method,
  headers: { 'Content-Type': 'application/json' },
  body: JSON.stringify(body),
})

export const json = async <Body>(response: Promise<Response>): Promise<Body> =>
  (await (await response).json()) as Body

/** A tileset slot of the room that no one else gets. */
export async function takeSlot(connection: Connection): Promise<number> {
  const path = `/slots?taker=${connection.doc.clientID}`
  return (await json<{ slot: number }>(connection.request(path, { method: 'POST' }))).slot
}

export interface Created {
  id: string
  keys: Keys
  notes?: Message[]
}

/** It fails without the server's token, if that has one. */
export async function postRoom(init: RequestInit): Promise<Created> {
  const created = await json<Created>(
    callApi('/rooms', hostKey.get() ?? localStorage.getItem(TOKEN) ?? undefined, init),
  )
  rememberRoom(created.id, { keys: created.keys })
  return created
}

/** Asks for the server's token, and starts again, if the work turns out to need one. */
export async function withToken<Result>(work: () => Promise<Result>): Promise<Result> {
  let title = t('This server needs its token for creating maps')
  for (;;) {
    try {
      return await work()
    } catch (error) {
      const needed = error instanceof RequestError && error.detail.code === 'need-token'
      const token = needed && (await askText(title, t('Token')))
      if (!token) throw error
      hostKey.set(undefined)
      localStorage.setItem(TOKEN, token)
      title = t('That is not the token. Try again')
    }
  }
}

export const createRoom = (init: RequestInit): Promise<Created> => withToken(() => postRoom(init))

export const goToRoom = ({ id, keys }: Created): void =>
  location.assign(addressOf(rememberRoom(id, { keys })))
