import { colourSchema, typedProperties, type Property, type PropertyValue } from '../../level/properties.ts'
import { refuse } from '../messages.ts'
import { check } from '../text.ts'
import { propertyShape, readColour, writeColour, type Shape } from './shape.ts'

/** An imported object's id follows from its number, so that two readings of one file agree. */
export const objectId = (number: number): string => `o${number}`

function readValue(item: unknown, file: string): Property {
  const { name, type, propertytype, value, members } = check(propertyShape, item, file, 'properties')
  const head = { name, ...(propertytype && { customType: propertytype }) }
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? '').replace(/^""$/, '')
  const wrong = () =>
    refuse('bad-field', { expected: type, found: text.slice(0, 40) }, { file, cell: `property "${name}"` })
  if (type === 'string' || type === 'file') return { ...head, type, value: text }
  if (type === 'bool') return { ...head, type, value: text === 'true' || text === '1' }
  if (type === 'class')
    return {
      ...head,
      type,
      value: members ? readProperties(members, file) : typedProperties(Object(value) as object),
    }
  if (type === 'list') {
    const items = (Array.isArray(value) ? value : []).map((inner) => readValue(inner, file))
    return { ...head, type, value: items.map(({ name: _name, ...inner }) => inner) }
  }
  if (type === 'color') {
    const colour = readColour(text) ?? ''
    if (colour && !colourSchema.safeParse(colour).success) throw wrong()
    return { ...head, type, value: colour }
  }
  const number = Number(text)
  if (!(type === 'float' ? Number.isFinite(number) : Number.isSafeInteger(number))) throw wrong()
  return type === 'object'
    ? { ...head, type, value: number ? objectId(number) : '' }
    : { ...head, type, value: number }
}

/** Of two with one name, the later counts. */
export function readProperties(properties: unknown[] | Shape, file: string): Property[] {
  if (!Array.isArray(properties)) return typedProperties(properties)
  return [...new Map(properties.map((item) => readValue(item, file)).map((one) => [one.name, one])).values()]
}

export const readAnnotations = (shape: { class?: string; properties: unknown[] | Shape }, file: string) => ({
  class: shape.class ?? '',
  properties: readProperties(shape.properties, file),
})

export interface WriteStyle {
  xml: boolean
  classKey: boolean
  numberOf(id: string): number
}

function writeValue(property: PropertyValue, writeStyle: WriteStyle): Shape {
  const head = { type: property.type, propertytype: property.customType }
  if (property.type === 'color')
    return { ...head, value: writeColour(property.value && property.value.padEnd(9, 'f')) }
  if (property.type === 'object') return { ...head, value: writeStyle.numberOf(property.value) }
  if (property.type === 'list')
    return { ...head, value: property.value.map((item) => writeValue(item, writeStyle)) }
  if (property.type !== 'class') return { ...head, value: property.value }
  if (writeStyle.xml) return { ...head, members: writeProperties(property.value, writeStyle) }
  const plain = (members: Property[]): Shape =>
    Object.fromEntries(members.map((member) => [member.name, writeValue(member, writeStyle).value]))
  return { ...head, value: plain(property.value) }
}

export const writeProperties = (
  properties: readonly Property[],
  writeStyle: WriteStyle,
): Shape[] | undefined =>
  properties.length
    ? properties.map((property) => ({ name: property.name, ...writeValue(property, writeStyle) }))
    : undefined
