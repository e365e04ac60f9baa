import { Grid2x2Check, SquareDashed, WandSparkles } from 'lucide'
import type { Geometry } from '../../shared/geometry/geometry.ts'
import { cellAt } from '../../shared/level/cells.ts'
import { between, intersect, samePoint, type Point } from '../../shared/level/rect.ts'
import { Area } from '../../shared/painting/area.ts'
import { flood, sameValue } from '../../shared/painting/fill.ts'
import { capture, place } from '../../shared/painting/stamp.ts'
import { ACCENT } from '../drawing/overlay-painter.ts'
import type { ToolContext } from '../state/contexts.ts'
import { limitFor, onCellsWith } from './brush.ts'
import { mayChange } from './obstacles.ts'
import { farCorner } from './painting.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'

const MOST_SHARED_RECTS = 48

/** Teammates see it too: exactly if it is simple, and otherwise as the box round it. */
export function selectCells(map: ToolContext, area: Area | undefined): void {
  const selection = area?.chunks.size ? area : undefined
  const rects = selection && selection.chunks.size <= MOST_SHARED_RECTS ? [...selection.rects()] : undefined
  map.view.set({ selection })
  map.people.set({
    selection: selection && (rects && rects.length <= MOST_SHARED_RECTS ? rects : [selection.rect!]),
  })
}

/** Shift adds to the selection, and Ctrl takes from it. */
function combine(map: ToolContext, area: Area, { shift, ctrl }: Pointer): void {
  const before = map.view.selection ?? new Area()
  selectCells(map, shift ? before.plus(area) : ctrl ? before.minus(area) : area)
}

/** The area with its cell `from` on `to`. On a staggered grid the cells of one row do not all move alike. */
function shifted(area: Area, geometry: Geometry, from: Point, to: Point): Area {
  function* pieces() {
    for (const piece of geometry.square ? area.spans() : area.cells())
      yield { ...piece, ...geometry.shift(piece, from, to) }
  }
  return Area.of(pieces())
}

/** Dragging the selection moves its cells, and with Alt copies them. What goes past the edge can be moved back. */
function moveCells(map: ToolContext, selection: Area, first: Pointer): Gesture {
  const { document, geometry, level } = map
  const { layer } = map.view
  const lift = () => capture(level.cells, layer, selection)!
  const shown = lift()
  let to = first.cell
  return {
    move: ({ cell }) => void (to = cell),
    draw: (painter) => painter.previewEdits(place(shown, geometry, to, first.cell)),
    end({ alt }) {
      if (samePoint(to, first.cell) || !mayChange(map)) return
      // Lifted again, with whatever teammates painted there during the drag.
      const lifted = lift()
      document.history.step(() => {
        if (!alt) document.paintUnclipped(layer, selection.runs(0))
        document.paintUnclipped(layer, place(lifted, geometry, to, first.cell))
      })
      selectCells(map, shifted(selection, geometry, first.cell, to))
    },
  }
}

const selecting = (about: Pick<Tool, 'id' | 'name' | 'icon' | 'key'>, start: Tool['start']): Tool => ({
  ...about,
  readOnly: true,
  suits: onCellsWith('selection'),
  options: ['cut', 'copy', 'paste', 'delete', 'deselect'],
  hover: (_map, painter, pointer) => pointer && painter.cells([pointer.cell], '#ffffff'),
  start(map, pointer) {
    const { selection } = map.view
    const inside = selection?.has(pointer.cell.x, pointer.cell.y) && !pointer.shift && !pointer.ctrl
    return inside ? moveCells(map, selection!, pointer) : start(map, pointer)
  },
})

function dragRectangle(map: ToolContext, first: Pointer): Gesture {
  let to: Point | undefined
  const area = () => {
    const box = between(first.cell, to ?? first.cell)
    const rect = intersect(box, map.level.bounds ?? box)
    return rect && (to ?? (first.shift || first.ctrl)) ? Area.ofRect(rect) : new Area()
  }
  return {
    move: (pointer) => void (to = farCorner(first.cell, { ...pointer, shift: false })),
    draw: (painter) => painter.area(area(), `${ACCENT}50`),
    end: () => combine(map, area(), first),
  }
}

/** The only tool while an old version is shown, on every kind of map and layer. */
export const areaTool: Tool = {
  id: 'area',
  name: 'Select',
  icon: SquareDashed,
  key: 'r',
  readOnly: true,
  suits: ({ choosingArea }) => choosingArea,
  start: dragRectangle,
}

export const selectingTools: Tool[] = [
  selecting({ id: 'select', name: 'Select', icon: SquareDashed, key: 'r' }, dragRectangle),
  selecting({ id: 'wand', name: 'Magic wand', icon: WandSparkles, key: 'w' }, (map, pointer) =>
    combine(
      map,
      flood(map.level, map.geometry, map.view.layer, pointer.cell, limitFor(map, pointer.cell)),
      pointer,
    ),
  ),
  selecting({ id: 'same', name: 'Select the same tile', icon: Grid2x2Check, key: 's' }, (map, pointer) => {
    const { level, view } = map
    const value = cellAt(level.cells, view.layer, pointer.cell.x, pointer.cell.y)
    combine(map, sameValue(level, view.layer, value, limitFor(map, pointer.cell)), pointer)
  }),
]
