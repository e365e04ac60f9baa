import { Brush, Circle, Eraser, Mountain, PaintBucket, Pipette, Slash, Square } from 'lucide'
import { between, contains, grow, intersect, samePoint, type Point } from '../../shared/level/rect.ts'
import { slotOf, withoutFlags } from '../../shared/level/tile-cell.ts'
import { Area } from '../../shared/painting/area.ts'
import { flood } from '../../shared/painting/fill.ts'
import { ellipse, line, rectangle } from '../../shared/painting/shapes.ts'
import { capture, place } from '../../shared/painting/stamp.ts'
import { patternsOf } from '../../shared/painting/wang.ts'
import { ACCENT, type OverlayPainter } from '../drawing/overlay-painter.ts'
import type { ToolContext } from '../state/contexts.ts'
import {
  editsOver,
  limitFor,
  mirrored,
  onCells,
  paintArea,
  paintCells,
  currentStamp,
  chooseStamp,
  currentTerrain,
  onCellsWith,
} from './brush.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'

const MIRRORS = ['mirror-x', 'mirror-y']
const STAMP_OPTIONS = ['flip-x', 'flip-y', 'rotate', 'random', ...MIRRORS]
/** A shape is kept within this many cells of where it starts, which matters only on an infinite map seen from afar. */
const SHAPE_REACH = 4096

const isPlain = (map: ToolContext) => !currentTerrain(map) && !map.user.random

function outlineCell(map: ToolContext, painter: OverlayPainter, pointer: Pointer | undefined): void {
  const { bounds } = map.level
  if (!pointer || (bounds && !contains(bounds, pointer.cell.x, pointer.cell.y))) return
  painter.cells(mirrored(map, [{ ...pointer.cell, value: 0 }]), '#ffffff', '#ffffff18')
}

function showStamp(map: ToolContext, painter: OverlayPainter, pointer: Pointer | undefined): void {
  if (pointer && isPlain(map))
    painter.previewEdits(mirrored(map, place(currentStamp(map), map.geometry, pointer.cell)))
  outlineCell(map, painter, pointer)
}

/** Fills in the cells between pointer events. With Shift it starts from where the last stroke ended. */
function stroke(map: ToolContext, first: Pointer, paint: (cells: Point[]) => void): Gesture {
  let last = first.cell
  paint(line(map.geometry, (first.shift && map.view.strokeEnd) || last, last))
  map.view.strokeEnd = last
  return {
    move({ cell }) {
      if (!samePoint(cell, last)) paint(line(map.geometry, last, cell).slice(1))
      map.view.strokeEnd = last = cell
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
  start: (map, first) =>
    stroke(map, first, (cells) =>
      isPlain(map)
        ? paintCells(
            map,
            cells.flatMap((cell) => [...place(currentStamp(map), map.geometry, cell)]),
          )
        : paintArea(map, Area.of(cells), first.cell),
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
  start: (map, first) => stroke(map, first, (cells) => paintArea(map, Area.of(cells), first.cell, true)),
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
  start(map, { cell }) {
    const { level, geometry, view } = map
    const brush = currentTerrain(map)
    // The variants of one terrain count as one tile.
    const kinds = new Map(
      brush && [...patternsOf(brush.tileset, brush.set).wangOf].map(([tile, wang]) => [tile, wang.join()]),
    )
    const kindOf = brush && ((value: number) => kinds.get(withoutFlags(value)) ?? value)
    paintArea(map, flood(level, geometry, view.layer, cell, limitFor(map, cell), kindOf), cell)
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
  areaOf: (map: ToolContext, from: Point, to: Point) => Area,
  fills = true,
): Tool => ({
  suits: onCells,
  ...about,
  usesStamp: true,
  keptOnPick: true,
  options: [...(fills ? ['filled'] : []), ...STAMP_OPTIONS],
  hover: outlineCell,
  start(map, { cell: from }) {
    let [to, area] = [from, areaOf(map, from, from)]
    return {
      move(pointer) {
        if (!samePoint(to, farCorner(from, pointer)))
          area = areaOf(map, from, (to = farCorner(from, pointer)))
      },
      end: () => paintArea(map, area, between(from, to)),
      draw(painter) {
        if (isPlain(map) && area.chunks.size < 10)
          painter.previewEdits(mirrored(map, editsOver(map, area, between(from, to))))
        painter.area(area, `${ACCENT}50`)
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
  readOnly: true,
  suits: onCellsWith('extraTools'),
  hover: outlineCell,
  start(map, { cell: from }) {
    if (!onCells(map)) return undefined
    let to = from
    const area = () => {
      const rect = intersect(between(from, to), map.level.bounds ?? grow(between(from, from), SHAPE_REACH))
      return rect ? Area.ofRect(rect) : new Area()
    }
    return {
      move: ({ cell }) => void (to = map.kit.features.tiles ? cell : from),
      draw: (painter) => painter.area(area(), `${ACCENT}70`),
      end() {
        const taken = capture(map.level.cells, map.view.layer, area())
        const tile = map.layer?.type === 'tile' && taken?.values.find(Boolean)
        if (taken) chooseStamp(map, taken)
        if (tile) map.view.set({ slot: slotOf(tile) })
        if (!paintingTools.find(({ id }) => id === map.user.tool)?.keptOnPick) map.user.set({ tool: 'stamp' })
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
  shape({ id: 'rectangle', name: 'Rectangle', icon: Square, key: 'p' }, ({ user }, from, to) =>
    rectangle(from, to, user.filled),
  ),
  shape(
    { id: 'ellipse', name: 'Ellipse', icon: Circle, key: 'o', suits: onCellsWith('extraTools') },
    ({ user }, from, to) => ellipse(from, to, user.filled),
  ),
  captureTool,
]
