import { deflateRawSync, inflateRawSync } from 'node:zlib'
import * as decoding from 'lib0/decoding'
import * as encoding from 'lib0/encoding'
import { setIfUndefined } from 'lib0/map'
import {
  CellGrid,
  CHUNK_CELLS,
  chunkKey,
  chunkPosition,
  type ChunksByLayer,
} from '../../shared/level/cells.ts'
import { mapLayers } from '../../shared/level/extent.ts'
import { allLayers, hasCells } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import { limits } from '../../shared/level/limits.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import type { Tileset } from '../../shared/level/tileset.ts'
import { messages } from '../../shared/messages/message.ts'
import { sha256 } from '../hash.ts'
import type { Blobs } from './store.ts'

/*
 * A version is a tree of deflated pages, each named by its hash, so versions share whatever did not change.
 * The root lists indexes, and an index lists pages. A page is one of:
 *
 *   0  the level's JSON without tilesets, objects or cells      2  a layer, and a run of its objects as JSON
 *   1  a tileset's JSON                                         3  a layer, then { x  y  1,024 u32s }… of 4×4 chunks
 */
const [OUTLINE, TILESET, OBJECTS, CELLS] = [0, 1, 2, 3] as const

const { refuse } = messages({
  'damaged-version': {
    en: 'This version is damaged in the store. The map and its other versions may still be whole.',
    zh: '这个版本在存储中已损坏。地图本身和其他版本可能仍然完好。',
  },
})

const pageName = (data: Uint8Array | string) => sha256(data).slice(0, 32)

/** Cuts a list after about one item in 64, chosen by the items themselves, so that a change moves no other cut. */
function runsOf<Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[][] {
  const runs: Item[][] = [[]]
  for (const item of items) {
    runs.at(-1)!.push(item)
    if (parseInt(sha256(nameOf(item)).slice(0, 2), 16) < 4) runs.push([])
  }
  return runs.filter(({ length }) => length)
}

/** The root's hash, and the pages that are not among those `stored`. */
export function pagesOf(level: Level, stored: Iterable<string>): { root: string; pages: Blobs } {
  const known = new Set(stored)
  const pages: Blobs = new Map()
  const keep = (data: Uint8Array | string) => {
    const hash = pageName(data)
    if (!known.has(hash)) pages.set(hash, Uint8Array.from(deflateRawSync(data, { level: 3 })))
    return hash
  }
  const page = (kind: number, layer: string, write: (encoder: encoding.Encoder) => void) =>
    keep(
      encoding.encode((encoder) => {
        encoding.writeVarUint(encoder, kind)
        encoding.writeVarString(encoder, layer)
        write(encoder)
      }),
    )
  const json = (kind: number, layer: string, value: unknown) =>
    page(kind, layer, (encoder) => encoding.writeVarString(encoder, JSON.stringify(value)))
  const bare = mapLayers(level.layers, (layer) =>
    layer.type === 'object' ? { ...layer, objects: [] } : layer,
  )
  const hashes = [
    json(OUTLINE, '', { ...level, cells: undefined, tilesets: [], layers: bare }),
    ...level.tilesets.map((tileset) => json(TILESET, '', tileset)),
  ]
  for (const layer of allLayers(level)) {
    if (layer.type === 'object')
      for (const run of runsOf(layer.objects, ({ id }) => id)) hashes.push(json(OBJECTS, layer.id, run))
    const regions = new Map<number, number[]>()
    for (const key of hasCells(layer) ? [...level.cells.keys(layer.id)].sort((a, b) => a - b) : []) {
      const { x, y } = chunkPosition(key)
      regions.set(chunkKey(x >> 2, y >> 2), [...(regions.get(chunkKey(x >> 2, y >> 2)) ?? []), key])
    }
    for (const keys of regions.values()) {
      const write = (encoder: encoding.Encoder) =>
        keys.forEach((key) => {
          const values = level.cells.chunk(layer.id, key)
          if (!values?.some(Boolean)) return
          encoding.writeVarInt(encoder, chunkPosition(key).x)
          encoding.writeVarInt(encoder, chunkPosition(key).y)
          encoding.writeUint8Array(
            encoder,
            new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
          )
        })
      hashes.push(page(CELLS, layer.id, write))
    }
  }
  return {
    root: keep(
      runsOf(hashes, String)
        .map((run) => keep(run.join()))
        .join(),
    ),
    pages,
  }
}

/** A page that is missing, or is not what its name says, is refused. */
function opened(page: Uint8Array | undefined, hash?: string): Buffer {
  try {
    const data = inflateRawSync(page!, { maxOutputLength: limits.importBytes })
    if (hash === undefined || pageName(data) === hash) return data
  } catch {
    // One that does not unpack is damaged like any other.
  }
  throw refuse('damaged-version')
}

/** The hashes that a root or an index lists. */
export const listedIn = (page: Uint8Array): string[] => opened(page).toString().split(',')

type Page =
  | { kind: typeof OUTLINE; value: Level }
  | { kind: typeof TILESET; value: Tileset }
  | { kind: typeof OBJECTS; layer: string; value: LevelObject[] }
  | { kind: typeof CELLS; layer: string; value: Map<number, Uint32Array> }

function readPage(bytes: Uint8Array): Page {
  const decoder = decoding.createDecoder(bytes)
  const [kind, layer] = [decoding.readVarUint(decoder), decoding.readVarString(decoder)]
  if (kind !== CELLS)
    return { kind, layer, value: JSON.parse(decoding.readVarString(decoder)) as unknown } as Page
  const value = new Map<number, Uint32Array>()
  while (decoding.hasContent(decoder)) {
    const key = chunkKey(decoding.readVarInt(decoder), decoding.readVarInt(decoder))
    value.set(key, new Uint32Array(new Uint8Array(decoding.readUint8Array(decoder, CHUNK_CELLS * 4)).buffer))
  }
  return { kind, layer, value }
}

function levelFrom(pages: Page[]): Level {
  const chunks: ChunksByLayer = new Map()
  const objects = new Map<string, LevelObject[]>()
  const tilesets: Tileset[] = []
  let outline: Level | undefined
  for (const page of pages) {
    if (page.kind === OUTLINE) outline = page.value
    else if (page.kind === TILESET) tilesets.push(page.value)
    else if (page.kind === OBJECTS)
      setIfUndefined(objects, page.layer, (): LevelObject[] => []).push(...page.value)
    else
      for (const [key, chunk] of page.value)
        setIfUndefined(chunks, page.layer, () => new Map()).set(key, chunk)
  }
  const layers = mapLayers(outline!.layers, (layer) =>
    layer.type === 'object' ? { ...layer, objects: objects.get(layer.id) ?? [] } : layer,
  )
  return { ...outline!, tilesets, layers, cells: new CellGrid(chunks) }
}

/** Reads versions by their roots. Each shares its unchanged chunks and objects with the one read before it. */
export function versionReader(pages: Blobs): (root: string) => Level {
  const listed = (hash: string) => opened(pages.get(hash), hash).toString().split(',')
  let last = new Map<string, Page>()
  return (root) => {
    const hashes = listed(root).flatMap(listed)
    last = new Map(hashes.map((hash) => [hash, last.get(hash) ?? readPage(opened(pages.get(hash), hash))]))
    return levelFrom([...last.values()])
  }
}

export const levelOf = (root: string, pages: Blobs): Level => versionReader(pages)(root)
