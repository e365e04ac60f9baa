import { Hand, MessageCirclePlus } from 'lucide'
import type { Editor } from '../editor/editor.ts'
import { terrainIn } from './brush.ts'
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
  looksOnly: true,
  suits: () => true,
  hover: (paper, pointer) => pointer && paper.cells([pointer.cell], '#ffffff'),
  start: (editor) => ({ end: ({ cell }) => editor.choose({ panel: 'comments', thread: cell }) }),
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
export function currentTool(editor: Editor): Tool {
  if (areaTool.suits(editor)) return areaTool
  const suiting = tools.filter((tool) => tool.suits(editor))
  return suiting.find(({ id }) => id === editor.choices.tool) ?? suiting[0]!
}

/** The terrain brush takes up a terrain, and the plain brush puts it down. */
export function takeTool(editor: Editor, { id }: Tool): void {
  const { level, choices } = editor
  const tileset = [...level.tilesets]
    .sort((a) => (a.slot === choices.slot ? -1 : 0))
    .find(({ wangSets }) => wangSets.length)
  const first = tileset && {
    slot: tileset.slot,
    set: tileset.wangSets[0]!.id,
    // The first terrain is mostly the ground, which a painted layer has already.
    terrain: [...level.cells.keys(choices.layer)].length
      ? Math.min(2, tileset.wangSets[0]!.terrains.length)
      : 1,
  }
  const inHand = terrainIn(editor) && choices.terrain
  const terrain = id === 'terrain' ? (inHand ?? first) : id === 'stamp' ? undefined : choices.terrain
  editor.choose({ tool: id, terrain, slot: terrain?.slot ?? choices.slot })
}
