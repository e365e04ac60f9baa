import { mapLayers } from '../level/extent.ts'
import { allLayers, findLayer, type Layer } from '../level/layer.ts'
import { makeLevel, type Level } from '../level/level.ts'
import type { Message } from '../messages/message.ts'
import { tilesShownBy } from '../records/references.ts'
import { say } from './messages.ts'
import { restoreCells } from './restore-cells.ts'
import { withFieldsOf, withLayersBack } from './restore-layers.ts'
import { noteDeletedTargets, restoreObjects } from './restore-objects.ts'
import { tilesetsFor } from './restore-tilesets.ts'
import type { Restoring, Scope } from './scope.ts'

type IsLocked = (layer: string) => boolean

export interface Restored {
  /** For `LevelDocument.changeTo`, at once: it reads the present map's live cells. */
  level: Level
  /** What is still not as it was, and why. */
  notes: Message[]
}

/** The version under the present name, which is the name of the game's level file. */
export const restoreWhole = (now: Level, version: Level): Restored => ({
  level: { ...version, name: now.name },
  notes: [],
})

const withInner = (layers: readonly (Layer | undefined)[]): Layer[] =>
  allLayers({ layers: layers.filter((layer) => layer !== undefined) })

function begin(now: Level, version: Level, scope: Scope, isLocked: IsLocked): Restoring {
  const layers = withInner(
    scope.area ? [...now.layers, ...version.layers] : [findLayer(version, scope.layer)],
  )
  const notes: Message[] = []
  const noted = new Set<string>()
  function mayChange(layer: string): boolean {
    const name = isLocked(layer) ? findLayer(now, layer)?.name : undefined
    if (name === undefined) return true
    if (!noted.has(layer)) notes.push(say('restore-locked', { name }))
    noted.add(layer)
    return false
  }
  return { now, version, area: scope.area, layers: new Set(layers.map(({ id }) => id)), mayChange, notes }
}

/**
 * The map with one part as it was in a version. Deleted layers, groups, tilesets and pictures come back where the
 * part needs them. Locked layers, and all work outside the part, stay as they are.
 */
export function restorePart(
  now: Level,
  version: Level,
  scope: Scope,
  isLocked: IsLocked = () => false,
): Restored {
  const restoring = begin(now, version, scope, isLocked)
  const wholeLayers = scope.area
    ? []
    : allLayers(version).filter(({ id }) => restoring.layers.has(id) && restoring.mayChange(id))
  const cells = restoreCells(restoring)
  const objects = restoreObjects(restoring)

  const needed = new Set([
    ...wholeLayers.map(({ id }) => id),
    ...cells.layers,
    ...objects.restored.map(({ layer }) => layer),
  ])
  const layers = mapLayers(withFieldsOf(withLayersBack(now, version, needed), wholeLayers), (layer) =>
    layer.type === 'object' ? { ...layer, objects: objects.objectsOf(layer.id) } : layer,
  )
  const restoredObjects = objects.restored.map(({ object }) => object)
  const tiles = [...cells.tiles, ...tilesShownBy('object', restoredObjects)]
  const level = makeLevel({ ...now, layers, cells: cells.cells, tilesets: tilesetsFor(restoring, tiles) })

  const returned = allLayers(version).filter(({ id }) => findLayer(level, id) && !findLayer(now, id))
  noteDeletedTargets(restoring, level, [...new Set([...wholeLayers, ...returned]), ...restoredObjects])
  for (const { id, type, name } of scope.area ? allLayers(version) : [])
    if (type === 'image' && !findLayer(now, id)) restoring.notes.push(say('restore-picture-layer', { name }))
  return { level, notes: restoring.notes }
}
