import { paintedRect } from './cells.ts'
import { allLayers, cellLayers, type Layer } from './layer.ts'
import type { Level } from './level.ts'
import type { Rect } from './rect.ts'

/** The bounds, or what is painted on an infinite map. */
export const extentOf = (level: Level): Rect =>
  level.bounds ??
  paintedRect(
    level.cells,
    cellLayers(level).map(({ id }) => id),
  ) ?? { x: 0, y: 0, width: 1, height: 1 }

export const mapLayers = (layers: readonly Layer[], change: (layer: Layer) => Layer): Layer[] =>
  layers.map((layer) =>
    change(layer.type === 'group' ? { ...layer, layers: mapLayers(layer.layers, change) } : layer),
  )

export const allObjects = (level: Pick<Level, 'layers'>) =>
  allLayers(level).flatMap((layer) => (layer.type === 'object' ? layer.objects : []))
