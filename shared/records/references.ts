import type { Property, PropertyValue } from '../level/properties.ts'

interface Annotated {
  properties: readonly Property[]
}

function relink<Value extends PropertyValue>(property: Value, ids: ReadonlyMap<string, string>): Value {
  if (property.type === 'object') return { ...property, value: ids.get(property.value) ?? property.value }
  if (property.type !== 'class' && property.type !== 'list') return property
  return { ...property, value: (property.value as PropertyValue[]).map((inner) => relink(inner, ids)) }
}

/** With each reference to an object in `ids` pointing at that object's new id. */
export const relinked = <Owner extends Annotated>(owner: Owner, ids: ReadonlyMap<string, string>): Owner => ({
  ...owner,
  properties: owner.properties.map((property) => relink(property, ids)),
})

/** The ids of the objects that some properties point at. */
export const objectsNamedBy = (properties: readonly PropertyValue[]): string[] =>
  properties.flatMap((property) =>
    property.type === 'object'
      ? property.value || []
      : property.type === 'class' || property.type === 'list'
        ? objectsNamedBy(property.value)
        : [],
  )
