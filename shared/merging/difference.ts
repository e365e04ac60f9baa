import { recordsOfLevel } from '../records/level-records.ts'
import type { LevelRecord } from '../records/record.ts'
import { CHUNK_CELLS, chunkRect, type Cells, differingKeys } from '../level/cells.ts'
import { cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { contains, type Rect } from '../level/rect.ts'
import { Area } from '../painting/area.ts'
import { changedPaths, type Path } from '../records/merge-fields.ts'

/** By kind and id. */
export const partsOf = (level: Level) =>
  new Map(Array.from(recordsOfLevel(level), (part) => [`${part.kind}:${part.id}`, part]))

/** The other fields only record how a file was written. */
export const isContent = ([field]: Path): boolean =>
  !['source', 'number', 'nextNumbers'].includes(String(field))

export const changedContent = (before: LevelRecord, after: LevelRecord): Path[] =>
  changedPaths(before.kind, before.fields, after.fields).filter(isContent)

/** Visits the cells of a layer, inside some bounds, that two levels disagree on. */
export function eachDifference(
  a: Cells,
  b: Cells,
  layer: string,
  bounds: Rect | null,
  visit: (x: number, y: number, inB: number) => void,
): void {
  for (const key of differingKeys(a, b, layer)) {
    const [before, after] = [a.chunk(layer, key), b.chunk(layer, key)]
    const { x, y } = chunkRect(key)
    for (let i = 0; i < CHUNK_CELLS; i++) {
      const value = after?.[i] ?? 0
      if (value === (before?.[i] ?? 0)) continue
      if (!bounds || contains(bounds, x + (i & 31), y + (i >> 5))) visit(x + (i & 31), y + (i >> 5), value)
    }
  }
}

/** The cells that differ in any layer, and how many cells, parts and fields of parts do. */
export function difference(a: Level, b: Level): { area: Area; cells: number; parts: number; fields: number } {
  const area = new Area()
  let cells = 0
  for (const id of new Set([...cellLayers(a), ...cellLayers(b)].map((layer) => layer.id))) {
    const side = (level: Level): Cells =>
      cellLayers(level).some((layer) => layer.id === id) ? level.cells : NOTHING
    eachDifference(side(a), side(b), id, b.bounds, (x, y) => {
      cells++
      area.add(x, y)
    })
  }
  const [inA, inB] = [partsOf(a), partsOf(b)]
  const changed = [...new Set([...inA.keys(), ...inB.keys()])].map((key) =>
    inA.has(key) && inB.has(key) ? changedContent(inA.get(key)!, inB.get(key)!).length : 1,
  )
  return {
    area,
    cells,
    parts: changed.filter(Boolean).length,
    fields: changed.reduce((sum, count) => sum + count, 0),
  }
}

const NOTHING: Cells = { keys: () => [], chunk: () => undefined }
