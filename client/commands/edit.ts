import {
  ArrowDownToLine,
  ArrowUpToLine,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Dices,
  Eraser,
  FlipHorizontal2,
  FlipVertical2,
  Magnet,
  PaintRoller,
  Redo2,
  RotateCw,
  Scissors,
  SquareSplitHorizontal,
  SquareSplitVertical,
  SquareX,
  Trash2,
  Undo2,
} from 'lucide'
import { isMissingTiles } from '../../shared/kits/missing-tiles.ts'
import { extentOf } from '../../shared/level/extent.ts'
import { grow, intersect } from '../../shared/level/rect.ts'
import { Area } from '../../shared/painting/area.ts'
import { turnStamp, turnTile, type Turn } from '../../shared/painting/stamp.ts'
import type { Editor } from '../editor/editor.ts'
import { t, tell } from '../locales/language.ts'
import { onCells, stampIn, takeStamp, turnCell } from '../tools/brush.ts'
import {
  addCopies,
  onObjects,
  selectedObjects,
  selectObjects,
  updateObjects,
  restack,
} from '../tools/object-selection.ts'
import { mayChange } from '../tools/obstacles.ts'
import { selectCells } from '../tools/selecting.ts'
import { toast } from '../ui/toast.ts'
import { clear, eraseMissingTiles } from './all-layers.ts'
import { copy, erase, paste } from './clipboard.ts'
import { editing, editingWith, has, toggle, type Command } from './command.ts'

const hasSelection = (editor: Editor) =>
  onObjects(editor) ? selectedObjects(editor).length > 0 : onCells(editor) && !!editor.choices.selection
const forObjects = {
  offered: (editor: Editor) => editingWith('objects')(editor) && onObjects(editor),
  enabled: hasSelection,
}

function travel(editor: Editor, way: 'undo' | 'redo'): void {
  const [first, ...others] = editor.document.history[way]().map(tell)
  editor.choose({ message: '', highlighted: [] })
  if (first) toast(others.length ? t('{first} And {count} more.', { first, count: others.length }) : first)
}

/** The copies lie one cell down and to the right. */
function duplicate(editor: Editor): void {
  const { geometry } = editor
  const [from, to] = [geometry.origin(0, 0), geometry.origin(1, 1)]
  const by = geometry.pixelToObject({ x: to.x - from.x, y: to.y - from.y })
  if (mayChange(editor)) addCopies(editor, selectedObjects(editor), by)
}

function turn(editor: Editor, how: Turn): void {
  if (!onObjects(editor) || editor.choices.tool === 'add-tile')
    return takeStamp(editor, turnStamp(stampIn(editor), how, turnCell(editor, how)))
  if (!mayChange(editor)) return
  updateObjects(editor, ({ rotation, tile, points }) =>
    how === 'rotate'
      ? { rotation: (rotation + 90) % 360 }
      : {
          tile: tile && turnTile(tile, how, editor.geometry),
          points: points?.map(({ x, y }) => (how === 'flipX' ? { x: -x, y } : { x, y: -y })),
        },
  )
}

function selectAll(editor: Editor): void {
  const { layer, level } = editor
  if (layer?.type === 'object' && !editor.choosingArea)
    selectObjects(
      editor,
      layer.objects.map(({ id }) => id),
    )
  else selectCells(editor, Area.ofRect(level.bounds ?? paintedNearby(editor)))
}

/** What is painted on an infinite map, within reach of the window. */
function paintedNearby({ level, geometry, camera }: Editor) {
  const near = grow({ ...geometry.cellAt(camera.x, camera.y), width: 1, height: 1 }, 2048)
  return intersect(extentOf(level), near) ?? near
}

function deselect(editor: Editor): void {
  selectCells(editor, undefined)
  selectObjects(editor, [])
  editor.choose({ highlighted: [], following: undefined, version: undefined })
}

export const editCommands: Command[] = [
  {
    id: 'undo',
    name: 'Undo',
    icon: Undo2,
    keys: ['mod+z'],
    offered: editing,
    enabled: ({ document }) => document.history.canUndo,
    run: (editor) => travel(editor, 'undo'),
  },
  {
    id: 'redo',
    name: 'Redo',
    icon: Redo2,
    keys: ['mod+shift+z', 'mod+y'],
    offered: editing,
    enabled: ({ document }) => document.history.canRedo,
    run: (editor) => travel(editor, 'redo'),
  },
  {
    id: 'cut',
    name: 'Cut',
    icon: Scissors,
    keys: ['mod+x'],
    offered: editingWith('selection'),
    enabled: hasSelection,
    run: (editor) => Promise.all([copy(editor), Promise.resolve(erase(editor))]),
  },
  {
    id: 'copy',
    name: 'Copy',
    icon: Copy,
    keys: ['mod+c'],
    offered: has('selection'),
    enabled: hasSelection,
    run: copy,
  },
  {
    id: 'paste',
    name: 'Paste',
    icon: ClipboardPaste,
    keys: ['mod+v'],
    offered: editingWith('selection'),
    run: paste,
  },
  {
    id: 'delete',
    name: 'Delete',
    icon: Trash2,
    keys: ['delete', 'backspace'],
    offered: editingWith('selection'),
    enabled: hasSelection,
    run: erase,
  },
  {
    id: 'duplicate',
    name: 'Duplicate',
    icon: CopyPlus,
    keys: ['mod+d'],
    ...forObjects,
    run: duplicate,
  },
  {
    id: 'raise',
    name: 'Bring to front',
    icon: ArrowUpToLine,
    ...forObjects,
    run: (editor) => mayChange(editor) && restack(editor, editor.choices.layer),
  },
  {
    id: 'lower',
    name: 'Send to back',
    icon: ArrowDownToLine,
    ...forObjects,
    run: (editor) => mayChange(editor) && restack(editor, editor.choices.layer, 0),
  },
  {
    id: 'select-all',
    name: 'Select all',
    keys: ['mod+a'],
    offered: (editor) => editingWith('selection')(editor) || editor.choosingArea,
    run: selectAll,
  },
  { id: 'deselect', name: 'Select nothing', icon: SquareX, keys: ['esc'], run: deselect },
  {
    id: 'replace',
    name: 'Replace a tile everywhere…',
    offered: (editor) => editingWith('tiles')(editor) && onCells(editor),
    run: async (editor) => (await import('../dialogs/replace.ts')).replace(editor),
  },
  {
    id: 'erase-missing',
    name: 'Erase what has no tile',
    icon: Eraser,
    offered: (editor) => editing(editor) && editor.problems.some(isMissingTiles),
    run: eraseMissingTiles,
  },
  { id: 'clear', name: 'Clear', icon: Trash2, offered: editing, run: clear },
]

export const brushCommands: Command[] = [
  {
    id: 'flip-x',
    name: 'Flip horizontally',
    icon: FlipHorizontal2,
    keys: ['x'],
    offered: editingWith('tiles'),
    run: (editor) => turn(editor, 'flipX'),
  },
  {
    id: 'flip-y',
    name: 'Flip vertically',
    icon: FlipVertical2,
    keys: ['y'],
    offered: editingWith('tiles'),
    run: (editor) => turn(editor, 'flipY'),
  },
  {
    id: 'rotate',
    name: 'Rotate',
    icon: RotateCw,
    keys: ['z'],
    offered: editingWith('tiles'),
    run: (editor) => turn(editor, 'rotate'),
  },
  toggle('random', {
    id: 'random',
    name: 'Random tiles',
    icon: Dices,
    keys: ['d'],
    offered: editingWith('tiles'),
  }),
  toggle('filled', {
    id: 'filled',
    name: 'Filled shapes',
    icon: PaintRoller,
    keys: ['shift+f'],
    offered: editing,
  }),
  toggle('mirrorX', {
    id: 'mirror-x',
    name: 'Mirror left and right',
    icon: SquareSplitHorizontal,
    keys: ['shift+x'],
    offered: editing,
  }),
  toggle('mirrorY', {
    id: 'mirror-y',
    name: 'Mirror top and bottom',
    icon: SquareSplitVertical,
    keys: ['shift+y'],
    offered: editing,
  }),
  toggle('snap', {
    id: 'snap',
    name: 'Snap to the grid',
    icon: Magnet,
    keys: ['shift+s'],
    offered: editingWith('objects'),
  }),
]
