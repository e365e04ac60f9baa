import { refuse } from './messages.ts'

export interface RoomAddress {
  origin: string
  id: string
  key: string
}

/** The key is in the fragment, which browsers send to no server and put in no referrer. */
export const roomLink = ({ origin, id, key }: RoomAddress): string => `${origin}/r/${id}#${key}`

/** Anything after the key, such as a place on the map, is ignored. */
export function parseLink(link: string): RoomAddress {
  const [, origin, id, key] =
    /^(https?:\/\/[^/\s]+)\/r\/([\w-]+)\/?(?:\?[^#]*)?#([\w-]+)/i.exec(link.trim()) ?? []
  if (!origin || !id || !key) throw refuse('bad-link')
  return { origin, id, key }
}
