import type * as Y from 'yjs'
import * as z from 'zod/mini'
import { JsonMap } from '../../document/json-map.ts'
import { encloses, shapeOf } from '../../drawing/object-shape.ts'
import { centreOf } from '../../geometry/geometry.ts'
import { geometryOf } from '../../geometry/orientations.ts'
import { CHUNK_CELLS, chunkKeyAt, chunkRect, indexInChunk } from '../../level/cells.ts'
import { allObjects } from '../../level/extent.ts'
import { allLayers, cellLayers } from '../../level/layer.ts'
import { tilesetAt, type Level } from '../../level/level.ts'
import { limits } from '../../level/limits.ts'
import { propertyValue, whole } from '../../level/properties.ts'
import { boxAround, contains, grow, intersect, type Point, type Rect, distance } from '../../level/rect.ts'
import { slotOf, tileIdOf } from '../../level/tile-cell.ts'
import { tileOf } from '../../level/tileset.ts'
import { collisionOutlines } from './collision.ts'
import { World } from './world.ts'

const settingsSchema = z.object({
  /** `name` is the layer's id, the class or the property. */
  blocks: z.enum(['nothing', 'layer', 'class', 'property', 'shapes']),
  name: z.string(),
  load: whole(1, 8),
  unload: whole(1, 12),
})

export type WalkSettings = z.output<typeof settingsSchema>

/** They belong to the room, and are no part of its level. */
export const walkSettings = (doc: Y.Doc) => new JsonMap(doc, 'walk', settingsSchema)

export function defaultSettings({ tilesets }: Level): WalkSettings {
  const shaped = tilesets.some(({ tiles }) => tiles.some(({ collision }) => collision.length))
  return { blocks: shaped ? 'shapes' : 'property', name: 'solid', load: 1, unload: 3 }
}

interface Obstacles {
  cells: Uint8Array
  shapes: { outline: Point[]; box: Rect }[]
}

/** What blocks the way, for the chunks round the players. Ground that is not loaded blocks too. */
export class Ground {
  readonly world = new World<Obstacles>(
    () => ({ cells: new Uint8Array(CHUNK_CELLS), shapes: [] }),
    (obstacles, key) => this.fill(obstacles, key),
  )

  constructor(
    private readonly level: () => Level,
    private readonly settings: () => WalkSettings,
  ) {}

  blocks(at: Point): boolean {
    const level = this.level()
    const { x, y } = geometryOf(level).cellAt(at.x, at.y)
    const obstacles = this.world.live.get(chunkKeyAt(x, y))
    const outside = level.bounds
      ? !contains(level.bounds, x, y)
      : Math.max(Math.abs(x), Math.abs(y)) >= limits.coordinate
    if (outside || !obstacles || obstacles.cells[indexInChunk(x, y)]) return true
    return obstacles.shapes.some(({ box, outline }) => contains(box, at.x, at.y) && encloses(outline, at))
  }

  /** As far along a step as is free, sliding along walls. Someone who is inside a wall can walk out of it. */
  walk(from: Point, by: Point): Point {
    const reach = geometryOf(this.level()).height * 0.2
    const touches = ({ x, y }: Point) =>
      [-reach, reach].some((dx) =>
        [-reach / 2, reach / 2].some((dy) => this.blocks({ x: x + dx, y: y + dy })),
      )
    const tries = [by, { x: by.x, y: 0 }, { x: 0, y: by.y }].map(({ x, y }) => ({
      x: from.x + x,
      y: from.y + y,
    }))
    return tries.find((to) => !touches(to) || touches(from)) ?? from
  }

  /** The object of class `spawn` if there is one, and otherwise the nearest free cell to a place. */
  start(near: Point): Point {
    const level = this.level()
    const geometry = geometryOf(level)
    const spawn = allObjects(level).find((object) => object.class === 'spawn')
    const box = spawn && shapeOf(level, spawn).box
    const wanted =
      box && (level.bounds ?? distance(box, near) < geometry.width * 64)
        ? { x: box.x + box.width / 2, y: box.y + box.height / 2 }
        : near
    const { bounds } = level
    const found = geometry.cellAt(wanted.x, wanted.y)
    const cell =
      bounds && !contains(bounds, found.x, found.y)
        ? { x: bounds.x + (bounds.width >> 1), y: bounds.y + (bounds.height >> 1) }
        : found
    this.world.tick([cell], this.settings())
    const places: Point[] = []
    geometry.inDrawOrder(grow({ ...cell, width: 1, height: 1 }, 24), (x, y) =>
      places.push(centreOf(geometry, { x, y })),
    )
    const centre = centreOf(geometry, cell)
    return (
      places.sort((a, b) => distance(a, centre) - distance(b, centre)).find((place) => !this.blocks(place)) ??
      centre
    )
  }

  private fill({ cells, shapes }: Obstacles, key: number): void {
    const level = this.level()
    const { blocks, name } = this.settings()
    const rect = chunkRect(key)
    const add = (outline: Point[]) => shapes.push({ outline, box: boxAround(outline) })
    cells.fill(0)
    shapes.length = 0
    for (const { id, type } of cellLayers(level)) {
      level.cells.chunk(id, key)?.forEach((cell, i) => {
        const tileset =
          cell && type === 'tile' && blocks === 'property' ? tilesetAt(level, slotOf(cell)) : undefined
        const tile = tileset && tileOf(tileset, tileIdOf(cell))
        if ((cell && blocks === 'layer' && id === name) || (tile && propertyValue(tile, name))) cells[i] = 1
        if (blocks === 'shapes' && type === 'tile')
          collisionOutlines(level, cell, { x: rect.x + (i & 31), y: rect.y + (i >> 5) }).forEach(add)
      })
    }
    const pixels = geometryOf(level).pixelRect(rect)
    for (const layer of allLayers(level)) {
      for (const object of layer.type === 'object' && (blocks === 'class' || layer.id === name)
        ? layer.objects
        : []) {
        const { outline, box } = shapeOf(level, object)
        if ((blocks === 'layer' || object.class === name) && intersect(box, pixels)) add(outline)
      }
    }
  }
}
