import { Decompress } from 'fzstd'
import { fromBase64 } from 'lib0/buffer'
import { trickle } from '../archive.ts'
import type { Platform } from '../format.ts'
import { refuse } from './messages.ts'
import type { LayerShape } from './shape.ts'

function fromBytes(
  text: string,
  count: number,
  { name: layer, compression }: LayerShape,
  platform: Platform,
): Uint32Array {
  const gids = new Uint32Array(count)
  const bytes = new Uint8Array(gids.buffer)
  let end = 0
  // Past the end, `set` throws, and so stops a bomb.
  const take = (piece: Uint8Array) => {
    bytes.set(piece, end)
    end += piece.length
  }
  try {
    const packed = fromBase64(text.trim())
    if (compression === 'zstd') trickle(packed, new Decompress(take))
    else take(compression ? platform.inflate(packed, bytes.length) : packed)
  } catch {
    end = -1
  }
  if (end !== bytes.length)
    throw refuse('bad-data', { compression: compression || 'base64', layer, expected: count })
  return gids
}

function fromCsv(text: string, count: number, layer: string): Uint32Array {
  const gids = new Uint32Array(count)
  let index = 0
  let value = -1
  let ended = false
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code >= 48 && code <= 57 && !ended) value = (value < 0 ? 0 : value * 10) + code - 48
    else if (code <= 32) ended = value >= 0
    else if (code === 44 && value >= 0 && value <= 0xffff_ffff) {
      gids[index++] = value
      value = -1
      ended = false
    } else throw refuse('bad-cell', { index: index + 1, layer })
  }
  if (value > 0xffff_ffff) throw refuse('bad-cell', { index: index + 1, layer })
  if (value >= 0) gids[index++] = value
  if (index !== count) throw refuse('cell-count', { layer, expected: count, found: index })
  return gids
}

/** Exactly `count` global ids, from any of Tiled's encodings. */
export function readGids(
  data: string | unknown[],
  count: number,
  shape: LayerShape,
  platform: Platform,
): Uint32Array {
  const layer = shape.name
  if (typeof data === 'string')
    return shape.encoding === 'base64' ? fromBytes(data, count, shape, platform) : fromCsv(data, count, layer)
  if (data.length !== count) throw refuse('cell-count', { layer, expected: count, found: data.length })
  const index = data.findIndex((gid) => typeof gid !== 'number' || gid >>> 0 !== gid)
  if (index >= 0) throw refuse('bad-cell', { index: index + 1, layer })
  return new Uint32Array(data as number[])
}
