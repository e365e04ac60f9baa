import * as z from 'zod/mini'
import type { Connection } from '../../shared/connection/connection.ts'
import { claimSchema, type Claim } from '../../shared/connection/push.ts'
import { readJson } from '../../shared/json.ts'

const MOST_UNDONE = 50

const storedAt = ({ address }: Connection) => `tileroom.files.${address.id}`
const knownSchema = z.pick(claimSchema, { downloads: true, undone: true })

/** What this browser knows of the files that it took from a room or brought to it. */
export const knownFiles = (connection: Connection): Claim =>
  knownSchema.safeParse(readJson(localStorage.getItem(storedAt(connection)))).data ?? {}

function change(connection: Connection, changed: (known: Claim) => Claim): void {
  const known = knownFiles(connection)
  localStorage.setItem(storedAt(connection), JSON.stringify({ ...known, ...changed(known) }))
}

/** Without a base, the name is forgotten. */
export function rememberFile(connection: Connection, key: string, base: string | undefined): void {
  change(connection, ({ downloads = {} }) => {
    const { [key]: _earlier, ...others } = downloads
    return { downloads: base === undefined ? others : { ...others, [key]: base } }
  })
}

/** The file of an update that was undone is not a base. */
export function rememberUndone(connection: Connection, id: string, isUndone: boolean): void {
  change(connection, ({ undone = [] }) => ({
    undone: [...undone.filter((other) => other !== id), ...(isUndone ? [id] : [])].slice(-MOST_UNDONE),
  }))
}

/** Notes which state of the room an export holds, and passes the response on. */
export function rememberExport(connection: Connection, response: Response): Response {
  const key = response.headers.get('Tileroom-File')
  if (key) rememberFile(connection, decodeURIComponent(key), response.headers.get('Tileroom-Base') ?? '')
  return response
}
