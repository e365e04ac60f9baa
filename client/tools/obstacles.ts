import { lackOf } from '../../shared/kits/missing-tiles.ts'
import { allLayers, findLayer } from '../../shared/level/layer.ts'
import { t } from '../locales/language.ts'
import type { ToolContext } from '../state/contexts.ts'
import { currentTerrain } from './brush.ts'
import type { Tool } from './tool.ts'

/** Why the current layer cannot be worked on, if it cannot. */
function layerObstacle({ level, view, locks }: ToolContext): string | undefined {
  if (locks.holds(view.layer)) return t('This layer is locked.')
  const hidden = allLayers(level).filter((layer) => !view.shows(layer))
  return findLayer({ layers: hidden }, view.layer) && t('This layer is hidden.')
}

/** Why the tiles in hand cannot be put down, if they cannot. */
export function stampObstacle({ level, layer, kit, user }: ToolContext): string | undefined {
  if (!kit.features.tiles || layer?.type === 'value') return undefined
  const isGone = [...new Set(user.stamp.values)].some((cell) => lackOf(level, cell))
  return isGone ? t('The map does not have the tile in hand. Choose another.') : undefined
}

function paintObstacle(map: ToolContext): string | undefined {
  const { user, layer, geometry } = map
  if (!user.terrain || layer?.type !== 'tile' || !geometry.square) return stampObstacle(map)
  return currentTerrain(map) ? undefined : t('The terrain in hand was deleted. Choose another.')
}

/** Why a tool cannot be used now, if it cannot. */
export function obstacleTo(map: ToolContext, tool: Tool): string | undefined {
  if (tool.readOnly) return undefined
  return layerObstacle(map) ?? (tool.usesStamp ? paintObstacle(map) : undefined)
}

/** Says why not, if the current layer is locked or hidden. */
export function mayChange(map: ToolContext): boolean {
  const obstacle = layerObstacle(map)
  if (obstacle) map.view.say(obstacle)
  return map.editable && !obstacle
}
