import * as z from 'zod/mini'
import { layerFieldsSchema } from '../../level/layer.ts'
import { mapFieldsSchema } from '../../level/level.ts'
import { objectSchema } from '../../level/object.ts'
import { list } from '../../level/properties.ts'
import { tilesetSchema } from '../../level/tileset.ts'

/** Cells are checked as they are copied, which is many times quicker than a schema. */
export const rowsSchema = z.array(z.custom<unknown[]>(Array.isArray))

const position = { x: z.int(), y: z.int() }

export const contentsSchema = z.object({
  data: z.optional(rowsSchema),
  chunks: list(z.object({ ...position, data: rowsSchema })),
  objects: list(objectSchema),
  layers: list(z.unknown()),
})

export const fileSchema = z.extend(z.omit(mapFieldsSchema, { bounds: true }), {
  version: z.literal('2.0'),
  cols: z.nullable(z.int().check(z.gte(1))),
  rows: z.nullable(z.int().check(z.gte(1))),
  origin: z._default(z.object(position), { x: 0, y: 0 }),
  pictures: z._default(z.record(z.string(), z.string()), {}),
  tilesets: list(tilesetSchema),
  layers: z.array(z.unknown()),
})

/** The published JSON Schema of level JSON 2.0. */
export function jsonSchema(): object {
  const rows = z.array(z.array(z.int()))
  const layer: z.ZodMiniType = z.intersection(
    layerFieldsSchema,
    z.extend(contentsSchema, {
      data: z.optional(rows),
      chunks: list(z.object({ ...position, data: rows })),
      layers: list(z.lazy(() => layer)),
    }),
  )
  const file = z.extend(fileSchema, { layers: z.array(layer) })
  return { title: 'Tileroom level JSON 2.0', ...z.toJSONSchema(file, { io: 'input', reused: 'ref' }) }
}
