import { lackOf } from '../../shared/kits/missing-tiles.ts'
import { allLayers, findLayer } from '../../shared/level/layer.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { terrainIn } from './brush.ts'
import type { Tool } from './tool.ts'

/** Why the current layer cannot be worked on, if it cannot. */
function layerObstacle({ level, choices, locks, shows }: Editor): string | undefined {
  if (locks.holds(choices.layer)) return t('This layer is locked.')
  const hidden = allLayers(level).filter((layer) => !shows(layer))
  return findLayer({ layers: hidden }, choices.layer) && t('This layer is hidden.')
}

/** Why the tiles in hand cannot be put down, if they cannot. */
export function stampObstacle({ level, layer, kit, choices }: Editor): string | undefined {
  if (!kit.features.tiles || layer?.type === 'value') return undefined
  const isGone = [...new Set(choices.stamp.values)].some((cell) => lackOf(level, cell))
  return isGone ? t('The map does not have the tile in hand. Choose another.') : undefined
}

function paintObstacle(editor: Editor): string | undefined {
  const { choices, layer, geometry } = editor
  if (!choices.terrain || layer?.type !== 'tile' || !geometry.square) return stampObstacle(editor)
  return terrainIn(editor) ? undefined : t('The terrain in hand was deleted. Choose another.')
}

/** Why a tool cannot be used now, if it cannot. */
export function obstacleTo(editor: Editor, tool: Tool): string | undefined {
  if (tool.looksOnly) return undefined
  return layerObstacle(editor) ?? (tool.usesStamp ? paintObstacle(editor) : undefined)
}

/** Says why not, if the current layer is locked or hidden. */
export function mayChange(editor: Editor): boolean {
  const obstacle = layerObstacle(editor)
  if (obstacle) editor.say(obstacle)
  return editor.editable && !obstacle
}
