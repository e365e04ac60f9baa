import * as z from 'zod/mini'
import { flag, list, number } from '../../level/properties.ts'

const maybe = <Type extends z.ZodMiniType>(type: Type) => z.nullish(type)
const pair = z.tuple([z.number(), z.number()])
const size = z.int().check(z.gte(1))
const count = z._default(z.int().check(z.gte(0)), 0)

const field = z.object({ __identifier: z.string(), __type: z.string(), __value: z.optional(z.unknown()) })
const tile = z.object({ px: pair, src: pair, f: count, a: number(1) })

const layer = z.object({
  __identifier: z.string(),
  __type: z.enum(['IntGrid', 'Entities', 'Tiles', 'AutoLayer']),
  __cWid: size,
  __gridSize: size,
  __opacity: number(1),
  __pxTotalOffsetX: number(0),
  __pxTotalOffsetY: number(0),
  __tilesetDefUid: maybe(z.int()),
  layerDefUid: z.int(),
  visible: flag(true),
  intGridCsv: list(z.int32()),
  autoLayerTiles: list(tile),
  gridTiles: list(tile),
  entityInstances: list(
    z.object({
      __identifier: z.string(),
      __pivot: z._default(pair, [0, 0]),
      __tags: list(z.string()),
      __tile: maybe(z.object({ tilesetUid: z.int(), x: count, y: count, w: count, h: count })),
      iid: z.optional(z.string()),
      px: pair,
      width: number(0),
      height: number(0),
      fieldInstances: list(field),
    }),
  ),
})

export const levelShape = z.object({
  identifier: z.string(),
  pxWid: size,
  pxHei: size,
  __bgColor: maybe(z.string()),
  bgRelPath: maybe(z.string()),
  __bgPos: maybe(z.object({ topLeftPx: pair, scale: pair })),
  externalRelPath: maybe(z.string()),
  fieldInstances: list(field),
  layerInstances: maybe(z.array(layer)),
})

const levels = list(z.looseObject({ identifier: z.string() }))

export const projectShape = z.object({
  defaultGridSize: z._default(size, 16),
  defs: z.object({
    layers: list(
      z.object({
        uid: z.int(),
        parallaxFactorX: number(0),
        parallaxFactorY: number(0),
        intGridValues: list(z.object({ value: z.int32(), identifier: maybe(z.string()), color: z.string() })),
      }),
    ),
    tilesets: list(
      z.object({
        uid: z.int(),
        identifier: z.string(),
        relPath: maybe(z.string()),
        pxWid: count,
        pxHei: count,
        tileGridSize: size,
        spacing: count,
        padding: count,
        customData: list(z.object({ tileId: count, data: z.string() })),
        enumTags: list(z.object({ enumValueId: z.string(), tileIds: z.array(count) })),
      }),
    ),
  }),
  levels,
  worlds: list(z.object({ identifier: z.string(), levels })),
})

export type Project = z.output<typeof projectShape>
export type LayerShape = z.output<typeof layer>
export type FieldShape = z.output<typeof field>
