import { Brush, Circle, Eraser, Mountain, PaintBucket, Pipette, Slash, Square } from 'lucide'
import { between, contains, grow, intersect, samePoint, type Point } from '../../shared/level/rect.ts'
import { slotOf, withoutFlags } from '../../shared/level/tile-cell.ts'
import { Area } from '../../shared/painting/area.ts'
import { flood } from '../../shared/painting/fill.ts'
import { ellipse, line, rectangle } from '../../shared/painting/shapes.ts'
import { capture, place } from '../../shared/painting/stamp.ts'
import { patternsOf } from '../../shared/painting/wang.ts'
import { ACCENT, type Paper } from '../canvas/paper.ts'
import type { Editor } from '../editor/editor.ts'
import {
  editsOver,
  limitFor,
  mirrored,
  onCells,
  paintArea,
  paintEdits,
  stampIn,
  takeStamp,
  terrainIn,
  onCellsWith,
} from './brush.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'

const MIRRORS = ['mirror-x', 'mirror-y']
const STAMP_OPTIONS = ['flip-x', 'flip-y', 'rotate', 'random', ...MIRRORS]
/** A shape is kept within this many cells of where it starts, which matters only on an infinite map seen from afar. */
const SHAPE_REACH = 4096

const isPlain = (editor: Editor) => !terrainIn(editor) && !editor.choices.random

function outlineCell(paper: Paper, pointer: Pointer | undefined): void {
  const { bounds } = paper.editor.level
  if (!pointer || (bounds && !contains(bounds, pointer.cell.x, pointer.cell.y))) return
  paper.cells(mirrored(paper.editor, [{ ...pointer.cell, value: 0 }]), '#ffffff', '#ffffff18')
}

function showStamp(paper: Paper, pointer: Pointer | undefined): void {
  const { editor } = paper
  if (pointer && isPlain(editor))
    paper.ghost(mirrored(editor, place(stampIn(editor), editor.geometry, pointer.cell)))
  outlineCell(paper, pointer)
}

let lastCell: Point | undefined

/** Fills in the cells between pointer events. With Shift it starts from where the last stroke ended. */
function stroke(editor: Editor, first: Pointer, paint: (cells: Point[]) => void): Gesture {
  let last = first.cell
  paint(line(editor.geometry, (first.shift && lastCell) || last, last))
  lastCell = last
  return {
    move({ cell }) {
      if (!samePoint(cell, last)) paint(line(editor.geometry, last, cell).slice(1))
      lastCell = last = cell
    },
  }
}

const stamp: Tool = {
  id: 'stamp',
  name: 'Brush',
  icon: Brush,
  key: 'b',
  usesStamp: true,
  suits: onCells,
  options: STAMP_OPTIONS,
  hover: showStamp,
  start: (editor, first) =>
    stroke(editor, first, (cells) =>
      isPlain(editor)
        ? paintEdits(
            editor,
            cells.flatMap((cell) => [...place(stampIn(editor), editor.geometry, cell)]),
          )
        : paintArea(editor, Area.of(cells), first.cell),
    ),
}

const terrain: Tool = {
  ...stamp,
  id: 'terrain',
  name: 'Terrain brush',
  icon: Mountain,
  key: 't',
  options: MIRRORS,
  suits: ({ layer, level, geometry }) =>
    layer?.type === 'tile' && geometry.square && level.tilesets.some(({ wangSets }) => wangSets.length),
}

const eraser: Tool = {
  id: 'eraser',
  name: 'Eraser',
  icon: Eraser,
  key: 'e',
  suits: onCells,
  options: MIRRORS,
  hover: outlineCell,
  start: (editor, first) =>
    stroke(editor, first, (cells) => paintArea(editor, Area.of(cells), first.cell, true)),
}

const fill: Tool = {
  id: 'fill',
  name: 'Fill',
  icon: PaintBucket,
  key: 'f',
  usesStamp: true,
  keptOnPick: true,
  suits: onCells,
  options: STAMP_OPTIONS,
  hover: outlineCell,
  start(editor, { cell }) {
    const { level, geometry, choices } = editor
    const brush = terrainIn(editor)
    // The variants of one terrain count as one tile.
    const kinds = new Map(
      brush && [...patternsOf(brush.tileset, brush.set).wangOf].map(([tile, wang]) => [tile, wang.join()]),
    )
    const kindOf = brush && ((value: number) => kinds.get(withoutFlags(value)) ?? value)
    paintArea(editor, flood(level, geometry, choices.layer, cell, limitFor(editor, cell), kindOf), cell)
  },
}

/** The far corner of a drag. With Shift, the drag is square. */
export function farCorner(from: Point, { cell, shift }: Pointer): Point {
  const [across, down] = [cell.x - from.x, cell.y - from.y].map((length) =>
    Math.max(-SHAPE_REACH, Math.min(SHAPE_REACH, length)),
  ) as [number, number]
  const side = Math.max(Math.abs(across), Math.abs(down))
  return shift
    ? { x: from.x + side * (Math.sign(across) || 1), y: from.y + side * (Math.sign(down) || 1) }
    : { x: from.x + across, y: from.y + down }
}

const shape = (
  about: Pick<Tool, 'id' | 'name' | 'icon' | 'key'> & Partial<Pick<Tool, 'suits'>>,
  areaOf: (editor: Editor, from: Point, to: Point) => Area,
  fills = true,
): Tool => ({
  suits: onCells,
  ...about,
  usesStamp: true,
  keptOnPick: true,
  options: [...(fills ? ['filled'] : []), ...STAMP_OPTIONS],
  hover: outlineCell,
  start(editor, { cell: from }) {
    let [to, area] = [from, areaOf(editor, from, from)]
    return {
      move(pointer) {
        if (!samePoint(to, farCorner(from, pointer)))
          area = areaOf(editor, from, (to = farCorner(from, pointer)))
      },
      end: () => paintArea(editor, area, between(from, to)),
      draw(paper) {
        if (isPlain(editor) && area.chunks.size < 10)
          paper.ghost(mirrored(editor, editsOver(editor, area, between(from, to))))
        paper.area(area, `${ACCENT}50`)
      },
    }
  },
})

/** The right button does this whatever tool is in hand. */
export const captureTool: Tool = {
  id: 'capture',
  name: 'Capture from the map',
  icon: Pipette,
  key: 'i',
  looksOnly: true,
  suits: onCellsWith('extraTools'),
  hover: outlineCell,
  start(editor, { cell: from }) {
    if (!onCells(editor)) return undefined
    let to = from
    const area = () => {
      const rect = intersect(between(from, to), editor.level.bounds ?? grow(between(from, from), SHAPE_REACH))
      return rect ? Area.ofRect(rect) : new Area()
    }
    return {
      move: ({ cell }) => void (to = editor.kit.features.tiles ? cell : from),
      draw: (paper) => paper.area(area(), `${ACCENT}70`),
      end() {
        const taken = capture(editor.level.cells, editor.choices.layer, area())
        const tile = editor.layer?.type === 'tile' && taken?.values.find(Boolean)
        if (taken) takeStamp(editor, taken)
        if (tile) editor.choose({ slot: slotOf(tile) })
        if (!paintingTools.find(({ id }) => id === editor.choices.tool)?.keptOnPick)
          editor.choose({ tool: 'stamp' })
      },
    }
  },
}

export const paintingTools: Tool[] = [
  stamp,
  terrain,
  eraser,
  fill,
  shape(
    { id: 'line', name: 'Line', icon: Slash, key: 'l' },
    ({ geometry }, from, to) => Area.of(line(geometry, from, to)),
    false,
  ),
  shape({ id: 'rectangle', name: 'Rectangle', icon: Square, key: 'p' }, ({ choices }, from, to) =>
    rectangle(from, to, choices.filled),
  ),
  shape(
    { id: 'ellipse', name: 'Ellipse', icon: Circle, key: 'o', suits: onCellsWith('extraTools') },
    ({ choices }, from, to) => ellipse(from, to, choices.filled),
  ),
  captureTool,
]
