import { inflateRawSync } from 'node:zlib'

const HASH_LENGTH = 64
const HEX_RUNS = /[0-9a-f]{64}[0-9a-f]*/g

interface Search {
  hashes: string[]
  /** Documents, or updates of them. */
  documents: Uint8Array[]
  /** Deflated pages of versions. */
  pages: Uint8Array[]
}

/**
 * Those of the hashes that stand anywhere in the data. It searches bytes and reads no records, so it also finds the
 * pictures of deleted records, and of kinds that it has never heard of.
 */
export function namedPictures({ hashes, documents, pages }: Search): string[] {
  const unseen = new Set(hashes)
  function search(bytes: Uint8Array): void {
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1')
    for (const [run] of text.matchAll(HEX_RUNS))
      for (let end = HASH_LENGTH; end <= run.length; end++) unseen.delete(run.slice(end - HASH_LENGTH, end))
  }
  documents.forEach(search)
  for (const page of pages) search(inflateRawSync(page))
  return hashes.filter((hash) => !unseen.has(hash))
}
