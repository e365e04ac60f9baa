import { equalityDeep } from 'lib0/function'
import { CHUNK_CELLS, chunkRect, type Cells } from '../level/cells.ts'
import { allObjects } from '../level/extent.ts'
import { allLayers, cellLayers } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { contains, type Rect } from '../level/rect.ts'
import { Area } from '../painting/area.ts'

/** Visits the cells of a layer, inside some bounds, that two levels disagree on. */
export function eachDifference(
  a: Cells,
  b: Cells,
  layer: string,
  bounds: Rect | null,
  visit: (x: number, y: number, inB: number) => void,
): void {
  for (const key of new Set([...a.keys(layer), ...b.keys(layer)])) {
    const [before, after] = [a.chunk(layer, key), b.chunk(layer, key)]
    const { x, y } = chunkRect(key)
    for (let i = 0; before !== after && i < CHUNK_CELLS; i++) {
      const value = after?.[i] ?? 0
      if (value === (before?.[i] ?? 0)) continue
      if (!bounds || contains(bounds, x + (i & 31), y + (i >> 5))) visit(x + (i & 31), y + (i >> 5), value)
    }
  }
}

/** The cells that differ in any layer, and how many cells, layers and objects do. */
export function difference(a: Level, b: Level): { area: Area; cells: number; parts: number } {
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
  const partsOf = (level: Level) =>
    new Map(
      [...allLayers(level), ...allObjects(level), { id: '', properties: level.properties }].map((part) => [
        part.id,
        JSON.parse(
          JSON.stringify({
            ...part,
            objects: undefined,
            layers: undefined,
            source: undefined,
            number: undefined,
          }),
        ) as unknown,
      ]),
    )
  const [inA, inB] = [partsOf(a), partsOf(b)]
  const parts = [...new Set([...inA.keys(), ...inB.keys()])].filter(
    (id) => !equalityDeep(inA.get(id), inB.get(id)),
  ).length
  return { area, cells, parts }
}

const NOTHING: Cells = { keys: () => [], chunk: () => undefined }
