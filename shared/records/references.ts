import { allObjects, mapLayers } from '../level/extent.ts'
import { randomId } from '../level/id.ts'
import { allLayers, type Layer } from '../level/layer.ts'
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

/** A layer and all in it under new ids, with the new id for each old one. References within it go to the copies. */
export function copyOfLayer(original: Layer): { copy: Layer; ids: ReadonlyMap<string, string> } {
  const tree = { layers: [original] }
  const newIds = (all: readonly { id: string }[]) => new Map(all.map(({ id }) => [id, randomId()]))
  const [ids, objectIds] = [newIds(allLayers(tree)), newIds(allObjects(tree))]
  const [copy] = mapLayers(tree.layers, (layer) => ({
    ...relinked(layer, objectIds),
    id: ids.get(layer.id)!,
    ...(layer.type === 'object' && {
      objects: layer.objects.map((object) => ({
        ...relinked(object, objectIds),
        id: objectIds.get(object.id)!,
      })),
    }),
  }))
  return { copy: copy!, ids }
}
