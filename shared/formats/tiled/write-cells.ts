import { toBase64 } from 'lib0/buffer'
import { deflate, gzip } from 'pako'

/** Cells that a writer lays out as text, a row at a time. */
export class GidRows {
  constructor(readonly rows: () => Iterable<Uint32Array>) {}
}

/** pako gives the same bytes as the zlib in Tiled, so a layer that did not change makes no diff. */
export function packGids(rows: Iterable<Uint32Array>, count: number, compression: string): string {
  const gids = new Uint32Array(count)
  let end = 0
  for (const row of rows) gids.set(row, (end += row.length) - row.length)
  const bytes = new Uint8Array(gids.buffer)
  return toBase64(compression === 'gzip' ? gzip(bytes) : compression ? deflate(bytes) : bytes)
}
