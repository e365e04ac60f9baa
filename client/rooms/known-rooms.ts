import * as z from 'zod/mini'
import { readJson } from '../../shared/json.ts'

const key = z.optional(z.string())
const entrySchema = z.object({
  id: z.string(),
  name: z.string(),
  keys: z.object({ owner: key, edit: key, view: key }),
  updatedAt: z.number(),
  /** Its copy is known to have no unsent edits but those that are marked. Release 0.1.0 marked none. */
  marksUnsent: z.optional(z.boolean()),
})

/** A room that this browser has been in. */
export type KnownRoom = z.output<typeof entrySchema>

const PREFIX = 'tileroom.room.'

export const knownRoom = (id: string): KnownRoom | undefined =>
  entrySchema.safeParse(readJson(localStorage.getItem(PREFIX + id))).data

export const knownRooms = (): KnownRoom[] =>
  Object.keys(localStorage).flatMap(
    (name) => (name.startsWith(PREFIX) && knownRoom(name.slice(PREFIX.length))) || [],
  )

/** Keys add up, so opening a view link never costs an owner their room. */
export function rememberRoom(id: string, { keys, ...fields }: Partial<KnownRoom>): KnownRoom {
  const before = knownRoom(id)
  const entry = entrySchema.parse({
    name: '',
    updatedAt: Date.now(),
    ...(before ?? { marksUnsent: true }),
    ...fields,
    id,
    keys: { ...before?.keys, ...keys },
  })
  localStorage.setItem(PREFIX + id, JSON.stringify(entry))
  return entry
}

export const copyName = (id: string): string => `tileroom-${id}`

export const unsentMarkName = (id: string, tab: string): string => `tileroom.unsent.${id}.${tab}`

/** One for each tab that put work into this browser's copy and has not seen it saved. A new edit gives a new value. */
export const unsentMarks = (id: string): Map<string, string | null> =>
  new Map(
    Object.keys(localStorage)
      .filter((name) => name.startsWith(unsentMarkName(id, '')))
      .map((name) => [name, localStorage.getItem(name)]),
  )

export const hasUnsent = (id: string): boolean => unsentMarks(id).size > 0

export function forgetRoom(id: string): void {
  localStorage.removeItem(PREFIX + id)
  for (const name of unsentMarks(id).keys()) localStorage.removeItem(name)
  for (const part of ['', '-pictures', '-versions']) indexedDB.deleteDatabase(copyName(id) + part)
}

export const strongestKey = ({ keys }: Pick<KnownRoom, 'keys'>): string =>
  keys.owner ?? keys.edit ?? keys.view ?? ''

/** The address bar never shows the owner's key, because people copy it to share the room. */
export const addressOf = ({ id, keys }: Pick<KnownRoom, 'id' | 'keys'>): string =>
  `/r/${id}#${keys.edit ?? (keys.owner ? '' : keys.view)}`
