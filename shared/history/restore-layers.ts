import { mapLayers } from '../level/extent.ts'
import { allLayers, type Layer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { listsOf } from '../records/kinds/kinds.ts'
import { putBack } from './put-back.ts'

const emptied = (layer: Layer): Layer => ({
  ...layer,
  ...Object.fromEntries(listsOf('layer', layer).map(({ list }) => [list, []])),
})

/**
 * The present layers with some deleted ones back where they were, empty, inside whatever deleted groups held them.
 * A layer that is there stays where it is.
 */
export function withLayersBack(now: Level, version: Level, wanted: ReadonlySet<string>): Layer[] {
  const present = new Set(allLayers(now).map(({ id }) => id))
  const isReturning = (layer: Layer): boolean =>
    !present.has(layer.id) &&
    (wanted.has(layer.id) || (layer.type === 'group' && layer.layers.some(isReturning)))
  const pastGroups = new Map(
    allLayers(version).flatMap((layer) => (layer.type === 'group' ? [[layer.id, layer.layers]] : [])),
  )
  const fill = (layers: readonly Layer[], past: readonly Layer[] = []): Layer[] =>
    putBack(layers, past, isReturning)
      .map((layer) => (present.has(layer.id) ? layer : emptied(layer)))
      .map((layer) =>
        layer.type === 'group' ? { ...layer, layers: fill(layer.layers, pastGroups.get(layer.id)) } : layer,
      )
  return fill(now.layers, version.layers)
}

/** Some layers with the name, look and properties that they had. What they hold stays. */
export function withFieldsOf(layers: readonly Layer[], earlier: readonly Layer[]): Layer[] {
  const byId = new Map(earlier.map((layer) => [layer.id, layer]))
  return mapLayers(layers, (layer) => {
    const past = byId.get(layer.id) ?? layer
    return past.type === 'group' && layer.type === 'group' ? { ...past, layers: layer.layers } : past
  })
}
