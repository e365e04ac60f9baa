import * as z from 'zod/mini'
import { readJson } from '../shared/json.ts'

const key = z.optional(z.string())
const entrySchema = z.object({
  id: z.string(),
  name: z.string(),
  keys: z.object({ owner: key, edit: key, view: key }),
  updatedAt: z.number(),
})

/** A room that this browser has been in. */
export type Shelved = z.output<typeof entrySchema>

const PREFIX = 'tileroom.room.'

export const shelved = (id: string): Shelved | undefined =>
  entrySchema.safeParse(readJson(localStorage.getItem(PREFIX + id))).data

export const shelf = (): Shelved[] =>
  Object.keys(localStorage).flatMap(
    (name) => (name.startsWith(PREFIX) && shelved(name.slice(PREFIX.length))) || [],
  )

/** Keys add up, so opening a view link never costs an owner their room. */
export function shelve(id: string, { keys, ...fields }: Partial<Shelved>): Shelved {
  const before = shelved(id)
  const entry = entrySchema.parse({
    name: '',
    updatedAt: Date.now(),
    ...before,
    ...fields,
    id,
    keys: { ...before?.keys, ...keys },
  })
  localStorage.setItem(PREFIX + id, JSON.stringify(entry))
  return entry
}

export const copyName = (id: string): string => `tileroom-${id}`

export function unshelve(id: string): void {
  localStorage.removeItem(PREFIX + id)
  for (const name of [copyName(id), `${copyName(id)}-pictures`]) indexedDB.deleteDatabase(name)
}

export const strongestKey = ({ keys }: Pick<Shelved, 'keys'>): string =>
  keys.owner ?? keys.edit ?? keys.view ?? ''

/** The address bar never shows the owner's key, because people copy it to share the room. */
export const addressOf = ({ id, keys }: Pick<Shelved, 'id' | 'keys'>): string =>
  `/r/${id}#${keys.edit ?? keys.owner ?? keys.view}`
