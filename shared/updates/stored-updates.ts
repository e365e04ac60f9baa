import * as Y from 'yjs'
import { Homes } from './homes.ts'
import { orderStructs } from './order-structs.ts'
import { readUpdate } from './read-update.ts'
import { finish } from './steps.ts'
import type { Struct, Update } from './structs.ts'
import { deletionSlices, structSlices } from './write-update.ts'

// Yjs is pinned to one version, since this file reads its private store of items.

export interface Opened {
  doc: Y.Doc
  /** The updates were damaged, and the document holds all that is sound in them. Store it in their place. */
  recovered: boolean
}

/** A document from the updates that a server or a browser has stored. It never throws. */
export function openUpdates(updates: Uint8Array[]): Opened {
  const doc = applyAll(updates)
  return doc ? { doc, recovered: false } : { doc: recover(updates.flatMap(readIfPossible)), recovered: true }
}

/** Undefined if Yjs fails on them, or takes an empty struct, after which it cannot write the document. */
function applyAll(updates: Uint8Array[]): Y.Doc | undefined {
  const doc = new Y.Doc()
  try {
    doc.transact(() => {
      for (const update of updates) Y.applyUpdate(doc, update)
    })
  } catch {
    return undefined
  }
  for (const structs of doc.store.clients.values())
    if (structs.some(({ length }) => length === 0)) return undefined
  return doc
}

function readIfPossible(bytes: Uint8Array): Update[] {
  try {
    return [finish(readUpdate(bytes, () => {}))]
  } catch {
    return []
  }
}

/** One stored update holds many people's work, so what is left out is the faulty struct and not its update. */
function recover(updates: Update[]): Y.Doc {
  const doc = new Y.Doc()
  let current: Update | undefined
  try {
    // A browser's tabs can store an update ahead of one that it rests on.
    for (let added = true; added;) {
      added = false
      for (current of updates) added = addSoundStructs(doc, current) || added
    }
    for (current of updates) for (const slice of deletionSlices(current)) Y.applyUpdate(doc, slice)
  } catch {
    return recover(updates.filter((update) => update !== current))
  }
  doc.store.pendingDs = null
  // Forged neighbours can give a list an order that depends on arrival. This is the one that others will read.
  return applyAll([Y.encodeStateAsUpdate(doc)]) ?? doc
}

function addSoundStructs(doc: Y.Doc, update: Update): boolean {
  const homes = new Homes(doc, update)
  const structs: Struct[] = []
  for (const struct of orderStructs(doc, update)) {
    if (!struct.fault) homes.settle(struct)
    if (struct.length > 0) structs.push(struct)
  }
  for (const slice of structSlices(update, structs)) Y.applyUpdate(doc, slice)
  return structs.length > 0
}
