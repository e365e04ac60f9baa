import type { StarterFiles } from '../../level/bundle.ts'
import { CellGrid } from '../../level/cells.ts'
import { makeLayer } from '../../level/layer.ts'
import { makeLevel, type Level } from '../../level/level.ts'
import { makeObject } from '../../level/object.ts'
import type { Rect } from '../../level/rect.ts'
import { tileCell } from '../../level/tile-cell.ts'
import { makeTile, makeWangSet, tileIdAt, type Sheet, type Tileset } from '../../level/tileset.ts'
import { namer, type Namer } from '../../messages/message.ts'
import { Area } from '../../painting/area.ts'
import { seeded } from '../../painting/random.ts'
import { ellipse, rectangle } from '../../painting/shapes.ts'
import { terrainLayouts, tilesOfLayout } from '../../painting/terrain-layouts.ts'
import { paintTerrain } from '../../painting/terrain.ts'
import type { MakeLevel, TemplateRequest } from '../kit.ts'
import { starterTileset } from '../starter.ts'

const [GRASS, WATER, PATH] = [1, 2, 3]
const corners = (x: number, y: number, right: number, bottom: number) =>
  [
    { x, y },
    { x: right, y: bottom },
  ] as const

/** Both square starter sheets have water on grass in their first 4×4 block, and a path in their second. */
const groundSet = (named: Namer, sheet: Sheet, ...moreGrass: number[]) =>
  makeWangSet({
    id: 'ground',
    name: named('Ground', '地面'),
    terrains: [
      { name: named('Grass', '草地'), colour: '#72bb53' },
      { name: named('Water', '水面'), colour: '#4a9fdc' },
      { name: named('Path', '小路'), colour: '#dab97f' },
    ],
    tiles: [
      ...tilesOfLayout(terrainLayouts.corners, sheet, { x: 0, y: 0 }, WATER, GRASS),
      ...tilesOfLayout(terrainLayouts.corners, sheet, { x: 4, y: 0 }, PATH, GRASS),
      ...moreGrass.map((id) => ({ id, wang: [0, GRASS, 0, GRASS, 0, GRASS, 0, GRASS] })),
    ].sort((a, b) => a.id - b.id),
  })

const solid = (id: number) => makeTile({ id, properties: [{ name: 'solid', type: 'bool', value: true }] })

/** An example to paint into a new level. */
class Scene {
  readonly cells = new CellGrid()
  readonly level: Level
  private readonly random = seeded(7)

  constructor(
    named: Namer,
    private readonly tileset: Tileset,
    fields: Parameters<typeof makeLevel>[0],
  ) {
    const layers = [
      makeLayer('tile', { id: 'ground', name: named('Ground', '地面') }),
      makeLayer('tile', { id: 'scenery', name: named('Scenery', '景物') }),
      makeLayer('object', { id: 'objects', name: named('Objects', '对象') }),
    ]
    this.level = makeLevel({ tilesets: [tileset], layers, cells: this.cells, ...fields })
  }

  terrain(layer: string, set: number, terrain: number, area: Area): void {
    const brush = { tileset: this.tileset, set: this.tileset.wangSets[set]!, terrain }
    const { edits } = paintTerrain(this.level, layer, brush, area, this.random)
    for (const run of edits) this.cells.setRun(layer, run)
  }

  /** Puts a block of the sheet at each of some places, given as x, y, x, y… */
  put(
    layer: string,
    { x, y, width = 1, height = 1 }: Pick<Rect, 'x' | 'y'> & Partial<Rect>,
    ...places: number[]
  ): void {
    const values = Array.from({ length: width * height }, (_, i) =>
      tileCell(0, tileIdAt(this.tileset.sheet!, x + (i % width), y + Math.floor(i / width))!),
    )
    for (let i = 0; i < places.length; i += 2) {
      this.cells.writeRect(layer, { x: places[i]!, y: places[i + 1]!, width, height }, values)
    }
  }
}

const boundsFor = ({ cols, rows }: TemplateRequest, width: number, height: number): Rect => ({
  x: 0,
  y: 0,
  width: cols ?? width,
  height: rows ?? height,
})

/** The example is made for the usual size, so a map that asks for a size starts blank. */
const orBlank =
  (make: MakeLevel): MakeLevel =>
  async (request, platform) => {
    const { level, pictures } = await make(request, platform)
    if (request.cols === undefined && request.rows === undefined) return { level, pictures }
    const layers = level.layers.map((layer) => (layer.type === 'object' ? { ...layer, objects: [] } : layer))
    return { level: { ...level, layers, cells: new CellGrid() }, pictures }
  }

async function village(name: string, named: Namer, bounds: Rect | null, platform: StarterFiles) {
  const { pictures, sheet, tileset } = await starterTileset(platform, 'tilesets/topdown.png', 16)
  const fences = tilesOfLayout(terrainLayouts.edges, sheet, { x: 8, y: 0 })
  const ripple = makeTile({
    ...solid(14),
    animation: [14, 56, 57, 58].map((tile) => ({ tile, milliseconds: 350 })),
  })
  const blocks = [...fences.map(({ id }) => id), 60, 61, 62, 63, 64, 65, 70, 72, 73, 74, 75, 76, 77, 78, 79]
  const scene = new Scene(
    named,
    {
      ...tileset,
      tiles: [ripple, ...blocks.map(solid)].sort((a, b) => a.id - b.id),
      wangSets: [
        groundSet(named, sheet, 54, 55),
        makeWangSet({
          id: 'fence',
          name: named('Fence', '栅栏'),
          type: 'edge',
          terrains: [{ name: named('Fence', '栅栏'), colour: '#b07a45' }],
          tiles: fences,
        }),
      ],
    },
    { name, bounds },
  )
  scene.terrain('ground', 0, GRASS, rectangle(...corners(0, 0, 29, 19), true))
  scene.terrain(
    'ground',
    0,
    WATER,
    ellipse(...corners(19, 13, 26, 17), true).plus(ellipse(...corners(23, 12, 27, 15), true)),
  )
  scene.terrain(
    'ground',
    0,
    PATH,
    Area.of([{ x: 1, y: 9, length: 28 }])
      .plus(rectangle(...corners(6, 7, 6, 8), true))
      .plus(rectangle(...corners(14, 6, 14, 18), true)),
  )
  scene.terrain(
    'scenery',
    1,
    1,
    rectangle(...corners(3, 12, 10, 17), false).minus(Area.of([{ x: 6, y: 12, length: 2 }])),
  )
  scene.put('scenery', { x: 0, y: 4, width: 3, height: 3 }, 5, 4, 13, 3)
  scene.put('scenery', { x: 3, y: 4, width: 2, height: 2 }, 1, 1, 9, 1, 19, 4, 22, 1, 26, 5, 16, 16, 0, 14)
  scene.put('scenery', { x: 5, y: 4, height: 2 }, 3, 2, 18, 1, 25, 1, 27, 2, 28, 0, 23, 5, 1, 5, 11, 17)
  scene.put('scenery', { x: 6, y: 5 }, 5, 14, 8, 15, 21, 7, 10, 6)
  scene.put('scenery', { x: 7, y: 5 }, 6, 15, 7, 14, 17, 6, 2, 11)
  scene.put('scenery', { x: 8, y: 5 }, 5, 16, 9, 13, 17, 12)
  scene.put('scenery', { x: 3, y: 6 }, 4, 6, 12, 5, 28, 18)
  scene.put('scenery', { x: 4, y: 6 }, 17, 14, 25, 7)
  scene.put('scenery', { x: 6, y: 6 }, 12, 11)
  scene.put('scenery', { x: 7, y: 6 }, 8, 6, 16, 5)
  const objects = [
    makeObject({ name: named('Start', '起点'), class: 'spawn', shape: 'point', x: 232, y: 152 }),
    makeObject({
      name: named('Chest', '宝箱'),
      shape: 'tile',
      tile: tileCell(0, 77),
      x: 336,
      y: 64,
      width: 16,
      height: 16,
    }),
  ]
  const layers = scene.level.layers.map((layer) => (layer.type === 'object' ? { ...layer, objects } : layer))
  return { level: { ...scene.level, layers }, pictures }
}

export const topdown = orBlank((request, platform) =>
  village(request.name ?? 'Top-down map', namer(request.language), boundsFor(request, 30, 20), platform),
)

export const infinite: MakeLevel = (request, platform) =>
  village(request.name ?? 'Infinite map', namer(request.language), null, platform)

export const isometric = orBlank(async (request, platform) => {
  const named = namer(request.language)
  const { pictures, sheet, tileset } = await starterTileset(platform, 'tilesets/isometric.png', 32)
  const scene = new Scene(
    named,
    {
      ...tileset,
      tiles: [10, 35, 36, 37, 38, 40, 41, 43, 45, 46].map(solid),
      wangSets: [groundSet(named, sheet, 32)],
    },
    {
      name: request.name ?? 'Isometric map',
      orientation: 'isometric',
      tileWidth: 32,
      tileHeight: 16,
      bounds: boundsFor(request, 16, 16),
    },
  )
  scene.terrain('ground', 0, GRASS, rectangle(...corners(0, 0, 15, 15), true))
  scene.terrain('ground', 0, WATER, ellipse(...corners(10, 11, 14, 14), true))
  scene.terrain(
    'ground',
    0,
    PATH,
    rectangle(...corners(4, 6, 4, 14), true).plus(rectangle(...corners(4, 8, 14, 8), true)),
  )
  scene.put('ground', { x: 1, y: 4 }, 3, 3, 4, 3, 5, 3, 3, 4, 4, 4, 5, 4, 4, 5)
  scene.put('scenery', { x: 3, y: 4 }, 2, 2, 6, 2, 2, 5, 6, 5)
  scene.put('scenery', { x: 4, y: 4 }, 3, 2, 4, 2, 5, 2, 2, 3, 2, 4, 6, 3, 6, 4)
  scene.put('scenery', { x: 0, y: 5 }, 10, 2, 13, 4, 1, 10, 7, 13)
  scene.put('scenery', { x: 1, y: 5 }, 12, 1, 14, 1, 9, 4, 1, 13, 0, 8)
  scene.put('scenery', { x: 3, y: 5 }, 7, 10, 14, 6)
  scene.put('scenery', { x: 4, y: 5 }, 11, 5, 2, 12, 8, 6)
  return { level: scene.level, pictures }
})

export const hex = orBlank(async (request, platform) => {
  const named = namer(request.language)
  const { pictures, tileset } = await starterTileset(platform, 'tilesets/hex.png', 28, 32)
  const scene = new Scene(
    named,
    { ...tileset, tiles: [1, 4, 9].map(solid) },
    {
      name: request.name ?? 'Hexagonal map',
      orientation: 'hexagonal',
      tileWidth: 28,
      tileHeight: 32,
      hexSide: 16,
      bounds: boundsFor(request, 18, 14),
    },
  )
  const island = `999999911199999999 999111122111119999 991122003300211999 911203334430021199 912003448443002119
    112055484453300219 120005544500060219 120677050000772119 112077003330002199 911200033330021199
    991120003306211999 999112200022119129 999911122211199119 999999111119999999`
  island
    .split(/\s+/)
    .forEach((row, y) =>
      row.split('').forEach((id, x) => scene.cells.set('ground', x, y, tileCell(0, Number(id)))),
    )
  return { level: scene.level, pictures }
})
