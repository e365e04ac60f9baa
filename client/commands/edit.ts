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
import { t, messageText } from '../locales/language.ts'
import type { OpenMap } from '../state/open-map.ts'
import { clear, eraseMissingTiles } from '../tools/all-layers.ts'
import { onCells, currentStamp, chooseStamp, turnCell } from '../tools/brush.ts'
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
import { copy, erase, paste } from './clipboard.ts'
import { editing, editingWith, has, toggle, type Command } from './command.ts'

const hasSelection = (map: OpenMap) =>
  onObjects(map) ? selectedObjects(map).length > 0 : onCells(map) && !!map.view.selection
const forObjects = {
  offered: (map: OpenMap) => editingWith('objects')(map) && onObjects(map),
  enabled: hasSelection,
}

function undoOrRedo(map: OpenMap, way: 'undo' | 'redo'): void {
  const [first, ...others] = map.document.history[way]().map(messageText)
  map.view.set({ message: '', highlighted: [] })
  if (first) toast(others.length ? t('{first} And {count} more.', { first, count: others.length }) : first)
}

/** The copies lie one cell down and to the right. */
function duplicate(map: OpenMap): void {
  const { geometry } = map
  const [from, to] = [geometry.origin(0, 0), geometry.origin(1, 1)]
  const by = geometry.pixelToObject({ x: to.x - from.x, y: to.y - from.y })
  if (mayChange(map)) addCopies(map, selectedObjects(map), by)
}

function turn(map: OpenMap, how: Turn): void {
  if (!onObjects(map) || map.user.tool === 'add-tile')
    return chooseStamp(map, turnStamp(currentStamp(map), how, turnCell(map, how)))
  if (!mayChange(map)) return
  updateObjects(map, ({ rotation, tile, points }) =>
    how === 'rotate'
      ? { rotation: (rotation + 90) % 360 }
      : {
          tile: tile && turnTile(tile, how, map.geometry),
          points: points?.map(({ x, y }) => (how === 'flipX' ? { x: -x, y } : { x, y: -y })),
        },
  )
}

function selectAll(map: OpenMap): void {
  const { layer, level } = map
  if (layer?.type === 'object' && !map.choosingArea)
    selectObjects(
      map,
      layer.objects.map(({ id }) => id),
    )
  else selectCells(map, Area.ofRect(level.bounds ?? paintedNearby(map)))
}

/** What is painted on an infinite map, within reach of the window. */
function paintedNearby({ level, geometry, camera }: OpenMap) {
  const near = grow({ ...geometry.cellAt(camera.x, camera.y), width: 1, height: 1 }, 2048)
  return intersect(extentOf(level), near) ?? near
}

function deselect(map: OpenMap): void {
  selectCells(map, undefined)
  selectObjects(map, [])
  map.view.set({ highlighted: [], following: undefined, version: undefined })
}

export const editCommands: Command[] = [
  {
    id: 'undo',
    name: 'Undo',
    icon: Undo2,
    keys: ['mod+z'],
    offered: editing,
    enabled: ({ document }) => document.history.canUndo,
    run: (map) => undoOrRedo(map, 'undo'),
  },
  {
    id: 'redo',
    name: 'Redo',
    icon: Redo2,
    keys: ['mod+shift+z', 'mod+y'],
    offered: editing,
    enabled: ({ document }) => document.history.canRedo,
    run: (map) => undoOrRedo(map, 'redo'),
  },
  {
    id: 'cut',
    name: 'Cut',
    icon: Scissors,
    keys: ['mod+x'],
    offered: editingWith('selection'),
    enabled: hasSelection,
    run: (map) => Promise.all([copy(map), Promise.resolve(erase(map))]),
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
    run: (map) => mayChange(map) && restack(map, map.view.layer),
  },
  {
    id: 'lower',
    name: 'Send to back',
    icon: ArrowDownToLine,
    ...forObjects,
    run: (map) => mayChange(map) && restack(map, map.view.layer, 0),
  },
  {
    id: 'select-all',
    name: 'Select all',
    keys: ['mod+a'],
    offered: (map) => editingWith('selection')(map) || map.choosingArea,
    run: selectAll,
  },
  { id: 'deselect', name: 'Select nothing', icon: SquareX, keys: ['esc'], run: deselect },
  {
    id: 'replace',
    name: 'Replace a tile everywhere…',
    offered: (map) => editingWith('tiles')(map) && onCells(map),
    run: async (map) => (await import('../dialogs/replace.ts')).replace(map),
  },
  {
    id: 'erase-missing',
    name: 'Erase what has no tile',
    icon: Eraser,
    offered: (map) => editing(map) && map.problems.some(isMissingTiles),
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
    run: (map) => turn(map, 'flipX'),
  },
  {
    id: 'flip-y',
    name: 'Flip vertically',
    icon: FlipVertical2,
    keys: ['y'],
    offered: editingWith('tiles'),
    run: (map) => turn(map, 'flipY'),
  },
  {
    id: 'rotate',
    name: 'Rotate',
    icon: RotateCw,
    keys: ['z'],
    offered: editingWith('tiles'),
    run: (map) => turn(map, 'rotate'),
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
