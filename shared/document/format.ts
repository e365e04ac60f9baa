import type * as Y from 'yjs'

// Yjs is pinned to one version, since this file reads a map's private table of keys.

/*
 * A document's format says what a reader must know so as not to misread it. Each format that the document has used
 * is a key of one root map, and the highest counts, so stamps that are made at the same time never hide each other.
 */

/** The newest format that this code reads. */
export const DOCUMENT_FORMAT = 2
/** What a new document is, until it stores something that needs more. */
export const FIRST_FORMAT = 1
export const FORMAT_MAP = 'format'

/** 0 for a document that has no content yet. A deleted key still counts, so that no update lowers a format. */
export function formatOf(doc: Y.Doc): number {
  let highest = 0
  for (const key of doc.getMap(FORMAT_MAP)._map.keys()) if (Number(key) > highest) highest = Number(key)
  return highest
}

/** Raises the format, and never lowers it. Call it in the transaction that needs the format, ahead of the edit. */
export function stampFormat(doc: Y.Doc, format: number): void {
  if (formatOf(doc) < format) doc.getMap(FORMAT_MAP).set(String(format), true)
}

/** Whether a key of the format map claims more than this code reads. */
export const isNewerFormat = (key: string): boolean => Number(key) > DOCUMENT_FORMAT

export const isKnownFormat = (key: string): boolean => /^[1-9]\d*$/.test(key) && !isNewerFormat(key)
