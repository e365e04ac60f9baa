import { Hand, MessageCirclePlus } from 'lucide'
import { tileCell } from '../../shared/level/tile-cell.ts'
import { stampOf } from '../../shared/painting/stamp.ts'
import type { ToolContext } from '../state/contexts.ts'
import { currentTerrain } from './brush.ts'
import { addingTools } from './object-adding.ts'
import { pickTool } from './object-editing.ts'
import { paintingTools } from './painting.ts'
import { areaTool, selectingTools } from './selecting.ts'
import type { Tool } from './tool.ts'

const hand: Tool = {
  id: 'hand',
  name: 'Pan',
  icon: Hand,
  key: 'h',
  pans: true,
  suits: ({ kit }) => !!kit.features.navigation,
  start: () => {},
}

const comment: Tool = {
  id: 'comment',
  name: 'Comment',
  icon: MessageCirclePlus,
  key: 'm',
  readOnly: true,
  suits: () => true,
  hover: (_map, painter, pointer) => pointer && painter.cells([pointer.cell], '#ffffff'),
  start: (map) => ({ end: ({ cell }) => map.view.set({ panel: 'comments', thread: cell }) }),
}

export const tools: readonly Tool[] = [
  ...paintingTools,
  ...selectingTools,
  pickTool,
  ...addingTools,
  hand,
  comment,
]

/** The chosen tool if it suits the current layer, and otherwise the first that does. */
export function currentTool(map: ToolContext): Tool {
  if (areaTool.suits(map)) return areaTool
  const suiting = tools.filter((tool) => tool.suits(map))
  return suiting.find(({ id }) => id === map.user.tool) ?? suiting[0]!
}

/** The terrain brush takes up a terrain, and the plain brush puts it down. */
export function chooseTool(map: ToolContext, { id }: Tool): void {
  const { level, user, view } = map
  const tileset = [...level.tilesets]
    .sort((a) => (a.slot === view.slot ? -1 : 0))
    .find(({ wangSets }) => wangSets.length)
  const first = tileset && {
    slot: tileset.slot,
    set: tileset.wangSets[0]!.id,
    // The first terrain is mostly the ground, which a painted layer has already.
    terrain: [...level.cells.keys(view.layer)].length ? Math.min(2, tileset.wangSets[0]!.terrains.length) : 1,
  }
  const inHand = currentTerrain(map) && user.terrain
  const terrain = id === 'terrain' ? (inHand ?? first) : id === 'stamp' ? undefined : user.terrain
  map.user.set({ tool: id, terrain })
  if (terrain) map.view.set({ slot: terrain.slot })
}

/** One of a kit's own brushes. */
export function chooseBrush(map: ToolContext, value: number): void {
  const { tool } = map.user
  map.user.set({ stamp: stampOf(value), tool: ['eraser', 'comment'].includes(tool) ? 'stamp' : tool })
}

/** What a person who has chosen nothing yet starts with on this map. */
export function chooseDefaults(map: ToolContext): void {
  const { level, kit, user } = map
  const [first] = level.tilesets
  if (first) user.set({ stamp: stampOf(tileCell(first.slot, first.sheet ? 0 : (first.tiles[0]?.id ?? 0))) })
  user.set({ grid: !!kit.features.gridLines })
  const terrain = tools.find((tool) => tool.id === 'terrain' && tool.suits(map))
  if (terrain) chooseTool(map, terrain)
}
