import * as z from 'zod/mini'
import { createDocument } from '../document/stored.ts'
import { safeName } from '../formats/output.ts'
import type { Agreement } from '../merging/agreement.ts'
import { fileAsLevel, mergeCompared, type Comparison } from '../merging/bases.ts'
import type { Connection } from './connection.ts'
import { decodeComparison } from './fork.ts'

/** The form field that holds a `Claim`. */
export const CLAIM_FIELD = 'claim'

/** What a sender knows of where a file came from. */
export const claimSchema = z.object({
  /** The base that a person chose. */
  chosen: z.optional(z.string()),
  /** The base of the file that was last pulled to this place, or pushed from it. '' if none was kept. */
  pulled: z.optional(z.string()),
  /** The base of the last file of each name that this browser exported or sent, by `downloadKey`. */
  downloads: z.optional(z.record(z.string(), z.string())),
  /** The ids of the bases of updates that were undone. */
  undone: z.optional(z.array(z.string())),
})

export type Claim = z.output<typeof claimSchema>

/** A browser numbers a download whose name is taken. */
export const downloadKey = (format: string, stem: string): string =>
  `${format} ${safeName(stem.replace(/ ?\(\d+\)$/, ''))}`

/** The base for a file's next merge. */
export interface KeptBase {
  id: string
  base: string
}

export interface ComparedFile extends Comparison {
  /** The file's `downloadKey`. */
  key: string
}

/** The server reads the files, and finds the versions that they may have come from. It changes nothing in the map. */
export async function compareFile(
  connection: Connection,
  files: FormData,
  claim: Claim = {},
  signal?: AbortSignal,
): Promise<ComparedFile> {
  files.set(CLAIM_FIELD, JSON.stringify(claim))
  const response = await connection.request(`/compare?taker=${connection.doc.clientID}`, {
    method: 'POST',
    body: files,
    signal,
  })
  const key = decodeURIComponent(response.headers.get('Tileroom-File') ?? '')
  return { ...decodeComparison(new Uint8Array(await response.arrayBuffer())), key }
}

/** Merges into the map as it is at this instant, as this person's own undoable step. In a doubt the room's side stays. */
export function applyComparison(connection: Connection, comparison: Comparison): Agreement {
  const merged = mergeCompared(connection.document.level, comparison)
  if (merged.changes === 0) return merged
  connection.checkpoint('push')
  connection.document.changeTo(merged.level)
  return merged
}

/** Keeps the file as a base, once what was merged from it is saved. */
export async function keepAsBase(
  connection: Connection,
  { forks }: Comparison,
  holder: string,
): Promise<KeptBase> {
  const body = createDocument(fileAsLevel(forks[0]!)) as Uint8Array<ArrayBuffer>
  await connection.saved()
  const response = await connection.request(`/bases?holder=${holder}`, { method: 'POST', body })
  return (await response.json()) as KeptBase
}
