import { setIfUndefined } from 'lib0/map'
import { CHUNK_CELLS, type ChunksByLayer } from '../level/cells.ts'
import { allObjects } from '../level/extent.ts'
import { allLayers, hasCells, type Layer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'

/** To erase or paint over this many cells is a large loss on any map, and so is to delete this many objects. */
export const LARGE_LOSS = { cells: 200, objects: 10 }

/** Weighs what one undo step takes away from a map, as the step goes on. */
export class Loss {
  /** The chunks that the step has written to, as they were before it. */
  private readonly chunksBefore: ChunksByLayer = new Map()
  /** By layer and chunk, how many painted cells have another value now. */
  private readonly lostCells = new Map<string, Map<number, number>>()
  private readonly unweighed: [layer: string, key: number][] = []
  private weighedLevel: Level

  /** `before` has live cells. */
  constructor(private readonly before: Level) {
    this.weighedLevel = before
  }

  /** Call it before the step writes to some chunks. */
  willPaint(layer: string, keys: readonly number[]): void {
    const chunks = setIfUndefined(this.chunksBefore, layer, () => new Map<number, Uint32Array>())
    for (const key of keys) {
      if (!chunks.has(key)) chunks.set(key, this.before.cells.chunk(layer, key)?.slice() ?? NOTHING)
      if (chunks.get(key) !== NOTHING) this.unweighed.push([layer, key])
    }
  }

  isLarge(now: Level): boolean {
    const recordsChanged = now !== this.weighedLevel
    this.weighedLevel = now
    return this.losesCells() || (recordsChanged && this.losesRecords(now))
  }

  /** Many cells, or all that a layer had. */
  private losesCells(): boolean {
    const { cells } = this.before
    const layers = new Set<string>()
    for (const [layer, key] of this.unweighed.splice(0)) {
      const lost = countLost(this.chunksBefore.get(layer)!.get(key)!, cells.chunk(layer, key) ?? NOTHING)
      setIfUndefined(this.lostCells, layer, () => new Map<number, number>()).set(key, lost)
      if (lost) layers.add(layer)
    }
    let total = 0
    for (const counts of this.lostCells.values()) for (const count of counts.values()) total += count
    return total >= LARGE_LOSS.cells || [...layers].some((layer) => this.isWipedOut(layer))
  }

  /** No cell of the layer has the value that it was painted with. */
  private isWipedOut(layer: string): boolean {
    const { cells } = this.before
    for (const key of cells.keys(layer)) {
      const now = cells.chunk(layer, key) ?? NOTHING
      const before = this.chunksBefore.get(layer)!.get(key) ?? now
      if (before.some((value, i) => value !== 0 && value === now[i])) return false
    }
    return true
  }

  /** A tileset, a layer with anything in it, many objects, or all the objects that a layer had. */
  private losesRecords(now: Level): boolean {
    const { before } = this
    if (before.tilesets.some(({ slot }) => !now.tilesets.some((tileset) => tileset.slot === slot)))
      return true
    const layers = new Map(allLayers(now).map((layer) => [layer.id, layer]))
    const earlier = allLayers(before)
    if (earlier.some((layer) => !layers.has(layer.id) && this.holdsWork(layer))) return true
    // Dragging objects about changes no count, and so costs no search.
    const shrunk = earlier.filter((layer) => objectsIn(layer).length > objectsIn(layers.get(layer.id)).length)
    if (shrunk.length === 0) return false
    const left = new Set(allObjects(now).map(({ id }) => id))
    const deletedFrom = (layer: Layer) => objectsIn(layer).filter(({ id }) => !left.has(id))
    return (
      shrunk.flatMap(deletedFrom).length >= LARGE_LOSS.objects ||
      shrunk.some((layer) => deletedFrom(layer).length === objectsIn(layer).length)
    )
  }

  private holdsWork(layer: Layer): boolean {
    const { cells } = this.before
    if (layer.properties.length > 0 || objectsIn(layer).length > 0) return true
    if (!hasCells(layer)) return layer.type === 'image' && !!layer.picture
    return [...cells.keys(layer.id)].some((key) =>
      (this.chunksBefore.get(layer.id)?.get(key) ?? cells.chunk(layer.id, key))?.some(Boolean),
    )
  }
}

const NOTHING = new Uint32Array(CHUNK_CELLS)

const objectsIn = (layer: Layer | undefined) => (layer?.type === 'object' ? layer.objects : [])

function countLost(before: Uint32Array, now: Uint32Array): number {
  let lost = 0
  for (let i = 0; i < CHUNK_CELLS; i++) if (before[i] && before[i] !== now[i]) lost++
  return lost
}
