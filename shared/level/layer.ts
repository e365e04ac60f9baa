import * as z from 'zod/mini'
import { idSchema, randomId } from './id.ts'
import { objectSchema, type LevelObject } from './object.ts'
import { pictureSchema } from './picture.ts'
import { annotated, colourSchema, flag, list, number, text, whole, INT32 } from './properties.ts'

const common = {
  id: idSchema,
  /** The integer id that games see: imported, or given once by the server. */
  number: z.optional(whole(0, 2 ** 31 - 1)),
  name: text,
  /** What the game gets. What a person hides while editing is not part of the level. */
  visible: flag(true),
  opacity: z._default(z.number().check(z.gte(0), z.lte(1)), 1),
  tint: z.optional(colourSchema),
  offsetX: number(0),
  offsetY: number(0),
  parallaxX: number(1),
  parallaxY: number(1),
  ...annotated,
}

const int32 = whole(INT32.min, INT32.max)

/** A layer's own fields: not its cells, its objects or the layers in it. */
export const layerFieldsSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('tile'), ...common }),
  z.object({
    type: z.literal('value'),
    ...common,
    legend: list(z.object({ value: int32, name: text, colour: colourSchema })),
    /** The values that are allowed, both ends included. */
    range: z.optional(z.object({ min: int32, max: int32 })),
  }),
  z.object({
    type: z.literal('object'),
    ...common,
    colour: z.optional(colourSchema),
    drawOrder: z._default(z.enum(['topdown', 'index']), 'topdown'),
  }),
  z.object({
    type: z.literal('image'),
    ...common,
    picture: z.optional(pictureSchema),
    repeatX: flag(false),
    repeatY: flag(false),
  }),
  z.object({ type: z.literal('group'), ...common }),
])

export type LayerFields = z.output<typeof layerFieldsSchema>
type FieldsOf<Type> = Extract<LayerFields, { type: Type }>

export type TileLayer = FieldsOf<'tile'>
export type ValueLayer = FieldsOf<'value'>
export type ImageLayer = FieldsOf<'image'>
export type ObjectLayer = FieldsOf<'object'> & { objects: readonly LevelObject[] }
export type GroupLayer = FieldsOf<'group'> & { /** Bottom first. */ layers: readonly Layer[] }
export type CellLayer = TileLayer | ValueLayer
export type Layer = CellLayer | ImageLayer | ObjectLayer | GroupLayer
export type LayerType = Layer['type']

type LayerInput<Type> = Partial<Extract<z.input<typeof layerFieldsSchema>, { type: Type }>> & {
  objects?: readonly z.input<typeof objectSchema>[]
  layers?: readonly Layer[]
}

/** A layer with a random id, and defaults for whatever is left out. */
export function makeLayer<Type extends LayerType>(type: Type, input?: LayerInput<Type>) {
  const fields = layerFieldsSchema.parse({ id: randomId(), ...input, type })
  const layer: Layer =
    fields.type === 'group'
      ? { ...fields, layers: input?.layers ?? [] }
      : fields.type === 'object'
        ? { ...fields, objects: (input?.objects ?? []).map((object) => objectSchema.parse(object)) }
        : fields
  return layer as Extract<Layer, { type: Type }>
}

export const hasCells = (layer: Layer): layer is CellLayer => layer.type === 'tile' || layer.type === 'value'

/** Every layer of a tree, bottom first, each group ahead of what it holds. */
export const allLayers = (owner: { layers: readonly Layer[] }): Layer[] =>
  owner.layers.flatMap((layer) => (layer.type === 'group' ? [layer, ...allLayers(layer)] : [layer]))

export const cellLayers = (owner: { layers: readonly Layer[] }): CellLayer[] =>
  allLayers(owner).filter(hasCells)

export const findLayer = (owner: { layers: readonly Layer[] }, id: string): Layer | undefined =>
  allLayers(owner).find((layer) => layer.id === id)
