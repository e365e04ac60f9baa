import * as z from 'zod/mini'

/** `#rrggbb`, or `#rrggbbaa` as in CSS. */
export const colourSchema = z.string().check(z.regex(/^#[0-9a-f]{6}([0-9a-f]{2})?$/))

export type PropertyValue = { /** A custom class or enum. */ customType?: string } & (
  | { type: 'string' | 'file'; value: string }
  | { type: 'color'; /** A colour, or '' for none. */ value: string }
  | { type: 'int' | 'float'; value: number }
  | { type: 'bool'; value: boolean }
  | { type: 'object'; /** An object's `id`, or '' for none. */ value: string }
  | { type: 'class'; value: Property[] }
  | { type: 'list'; value: PropertyValue[] }
)

/** Names are unique within one list. */
export type Property = PropertyValue & { name: string }

function typed<Extra extends z.core.$ZodShape>(extra: Extra) {
  const head = { ...extra, customType: z.optional(z.string()) }
  return z.discriminatedUnion('type', [
    z.object({ ...head, type: z.enum(['string', 'file', 'object']), value: z.string() }),
    z.object({ ...head, type: z.literal('color'), value: z.union([colourSchema, z.literal('')]) }),
    z.object({ ...head, type: z.literal('int'), value: z.int() }),
    z.object({ ...head, type: z.literal('float'), value: z.number() }),
    z.object({ ...head, type: z.literal('bool'), value: z.boolean() }),
    z.object({ ...head, type: z.literal('class'), value: z.array(z.lazy(() => propertySchema)) }),
    z.object({ ...head, type: z.literal('list'), value: z.array(z.lazy(() => valueSchema)) }),
  ])
}

const valueSchema: z.ZodMiniType<PropertyValue, PropertyValue> = typed({})
const propertySchema: z.ZodMiniType<Property, Property> = typed({ name: z.string() })

export const list = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), () => [])
export const text = z._default(z.string(), '')
export const number = (fallback: number) => z._default(z.number(), fallback)
export const flag = (fallback: boolean) => z._default(z.boolean(), fallback)
export const INT32 = { min: -(2 ** 31), max: 2 ** 31 - 1 }
export const whole = (least: number, most: number) => z.int().check(z.gte(least), z.lte(most))

/** What the map, layers, tilesets, tiles and objects all have. */
export const annotated = {
  class: text,
  properties: list(propertySchema),
  /** How an imported file wrote this part, by format. Other people wrote it: parse it before use. */
  source: z.optional(z.record(z.string(), z.json())),
}

export const propertyValue = (owner: { properties: readonly Property[] }, name: string) =>
  owner.properties.find((property) => property.name === name)?.value

/** With each reference to an object, at any depth, given the type and the value that `change` makes of its id. */
export const mapObjectProperties = <Value extends PropertyValue>(
  properties: readonly Value[],
  change: (id: string) => PropertyValue,
): Value[] =>
  properties.map((property) => {
    if (property.type === 'object') return { ...property, ...change(property.value) }
    if (property.type !== 'class' && property.type !== 'list') return property
    return { ...property, value: mapObjectProperties<PropertyValue>(property.value, change) }
  })

export const plainValue = (property: PropertyValue): unknown =>
  property.type === 'class'
    ? plainProperties(property.value)
    : property.type === 'list'
      ? property.value.map(plainValue)
      : property.value

/** Names and values without their types, as a game or a script would have them. */
export const plainProperties = (properties: readonly Property[]): Record<string, unknown> =>
  Object.fromEntries(properties.map((property) => [property.name, plainValue(property)]))

/** A plain value with the type that it looks to have. */
export function typedValue(value: unknown): PropertyValue {
  if (typeof value === 'boolean') return { type: 'bool', value }
  if (typeof value === 'number') return { type: Number.isSafeInteger(value) ? 'int' : 'float', value }
  if (Array.isArray(value)) return { type: 'list', value: value.map(typedValue) }
  if (typeof value === 'object' && value) return { type: 'class', value: typedProperties(value) }
  return { type: 'string', value: typeof value === 'string' ? value : '' }
}

export const typedProperties = (values: object): Property[] =>
  Object.entries(values).map(([name, value]) => ({ name, ...typedValue(value) }))
