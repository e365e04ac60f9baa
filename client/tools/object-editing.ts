import { MousePointer2 } from 'lucide'
import { objectsIn, trace } from '../../shared/drawing/object-layer.ts'
import {
  distanceToSegment,
  hits,
  localBox,
  localToPixel,
  pixelToLocal,
  rotate,
  shapeOf,
} from '../../shared/drawing/object-shape.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { boxAround, cornersOf, grow, type Point, distance, union } from '../../shared/level/rect.ts'
import { ACCENT, type OverlayPainter } from '../drawing/overlay-painter.ts'
import type { ToolContext } from '../state/contexts.ts'
import { objectDrag, onObjects, selectedObjects, selectObjects } from './object-selection.ts'
import { draggedBy, snapped } from './snapping.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'

/** In screen pixels. */
const REACH = 8
const TURN_HANDLE = 36
/** Outlines are slow to draw, so a larger selection is tinted, with one box round it. */
const MOST_OUTLINED = 300
const MOST_TINTED = 10_000

interface Handle {
  at: Point
  round?: boolean
  drag(pointer: Pointer): void
}

const toThousandths = ({ x, y }: Point): Point => ({ x: Number(x.toFixed(3)), y: Number(y.toFixed(3)) })

function turnHandle(map: ToolContext, objects: LevelObject[]): Handle {
  const { level, geometry, camera } = map
  const box = boxAround(objects.flatMap((object) => shapeOf(level, object).outline))
  const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 }
  const change = objectDrag(map, objects)
  return {
    at: { x: centre.x, y: box.y - TURN_HANDLE / camera.zoom },
    round: true,
    drag({ pixel, shift }) {
      const step = shift ? 15 : 1
      const angle =
        Math.round(((Math.atan2(pixel.y - centre.y, pixel.x - centre.x) * 180) / Math.PI + 90) / step) * step
      const turned = (object: LevelObject) => {
        const from = geometry.objectToPixel(object)
        const { x, y } = rotate({ x: from.x - centre.x, y: from.y - centre.y }, angle)
        return {
          ...toThousandths(geometry.pixelToObject({ x: centre.x + x, y: centre.y + y })),
          rotation: (object.rotation + angle + 360) % 360,
        }
      }
      change(turned)
    },
  }
}

/** The opposite corner stays where it is. */
function cornerHandles(map: ToolContext, object: LevelObject): Handle[] {
  const { level, geometry } = map
  const change = objectDrag(map, [object])
  const corners = cornersOf(localBox(level, object))
  return corners.map((corner, i) => ({
    at: localToPixel(level, object, corner),
    drag(pointer) {
      const box = boxAround([
        corners[(i + 2) % 4]!,
        pixelToLocal(level, object, snapped(map, pointer.pixel, pointer)),
      ])
      const { x: width, y: height } = toThousandths({ x: Math.max(1, box.width), y: Math.max(1, box.height) })
      const resized = localBox(level, { ...object, width, height })
      const origin = localToPixel(level, object, { x: box.x - resized.x, y: box.y - resized.y })
      change(() => ({ ...toThousandths(geometry.pixelToObject(origin)), width, height }))
    },
  }))
}

function vertexHandles(map: ToolContext, object: LevelObject, points: Point[]): Handle[] {
  const change = objectDrag(map, [object])
  return points.map((vertex, i) => ({
    at: localToPixel(map.level, object, vertex),
    round: true,
    drag(pointer) {
      const to = toThousandths(pixelToLocal(map.level, object, snapped(map, pointer.pixel, pointer)))
      change(() => ({ points: points.with(i, to) }))
    },
  }))
}

function handlesOf(map: ToolContext, objects = selectedObjects(map)): Handle[] {
  const [only, other] = objects
  if (!only || objects.length > 2000 || (!other && only.shape === 'point')) return []
  const own = other ? [] : only.points ? vertexHandles(map, only, only.points) : cornerHandles(map, only)
  return [...own, turnHandle(map, objects)]
}

/** Topmost first. */
function objectsUnder({ level, layer, camera }: ToolContext, pixel: Point): LevelObject[] {
  if (layer?.type !== 'object') return []
  const slack = REACH / camera.zoom
  return objectsIn(level, layer, grow({ ...pixel, width: 0, height: 0 }, slack))
    .filter((object) => hits(level, object, pixel, slack * 0.75))
    .reverse()
}

export function drawSelection(map: ToolContext, painter: OverlayPainter, handles = true): void {
  const objects = selectedObjects(map)
  const draw = () =>
    objects.forEach((object) => {
      const { outline, box } = shapeOf(map.level, object)
      trace(
        painter.context,
        outline.length > 1 ? outline : cornersOf(grow(box, 7 * painter.unit)),
        object.shape !== 'polyline',
      )
    })
  if (objects.length <= MOST_OUTLINED) {
    painter.shape(draw, '#ffffff', undefined, 3.5)
    painter.shape(draw, '#4f4bd6', undefined, 1.5)
  } else {
    const boxes = objects.map((object) => grow(shapeOf(map.level, object).box, painter.unit))
    painter.context.fillStyle = `${ACCENT}90`
    for (const { x, y, width, height } of boxes.slice(0, MOST_TINTED))
      painter.context.fillRect(x, y, width, height)
    painter.polygon(cornersOf(boxes.reduce(union)), '#ffffff', undefined, 1, true)
  }
  if (handles) for (const { at, round } of handlesOf(map, objects)) painter.handle(at, round)
}

function rubberBand(map: ToolContext, first: Pointer): Gesture {
  let box = boxAround([first.pixel])
  return {
    move: ({ pixel }) => void (box = boxAround([first.pixel, pixel])),
    draw: (painter) => painter.polygon(cornersOf(box), ACCENT, `${ACCENT}30`, 1),
    end() {
      const { level, layer, view } = map
      const inside = layer?.type === 'object' ? objectsIn(level, layer, box).map(({ id }) => id) : []
      selectObjects(map, [...(first.shift ? view.objects : []), ...inside])
    },
  }
}

/** Dragging moves the selection. A click on what is selected already picks the next object below it. */
function press(map: ToolContext, first: Pointer, under: LevelObject[]): Gesture {
  const { camera, view } = map
  const held = under.find(({ id }) => view.objects.has(id))
  const grabbed = held ?? under[0]!
  if (first.shift)
    selectObjects(
      map,
      held ? [...view.objects].filter((id) => id !== held.id) : [...view.objects, grabbed.id],
    )
  else if (!held) selectObjects(map, [grabbed.id])
  const objects = selectedObjects(map)
  const change = objectDrag(map, objects)
  let moved = false
  return {
    move(pointer) {
      if (!(moved ||= distance(pointer.pixel, first.pixel) * camera.zoom > 3)) return
      const by = { x: pointer.pixel.x - first.pixel.x, y: pointer.pixel.y - first.pixel.y }
      const to = draggedBy(map, grabbed, by, pointer)
      change(({ x, y }) => toThousandths({ x: x + to.x - grabbed.x, y: y + to.y - grabbed.y }))
    },
    end() {
      if (!moved && held && !first.shift)
        selectObjects(map, [under[(under.indexOf(held) + Number(objects.length === 1)) % under.length]!.id])
    },
    draw: (painter) => drawSelection(map, painter, !moved),
  }
}

export const pickTool: Tool = {
  id: 'pick',
  name: 'Select objects',
  icon: MousePointer2,
  key: 's',
  suits: onObjects,
  options: ['snap', 'duplicate', 'raise', 'lower', 'delete'],
  hover: (map, painter) => drawSelection(map, painter),
  start(map, pointer) {
    const handle = handlesOf(map).find(({ at }) => distance(at, pointer.pixel) * map.camera.zoom <= REACH)
    if (handle)
      return { move: (next) => handle.drag(next), draw: (painter) => drawSelection(map, painter, false) }
    const under = objectsUnder(map, pointer.pixel)
    return under.length ? press(map, pointer, under) : rubberBand(map, pointer)
  },
  /** A double click removes the vertex under it, or adds one to the edge under it. */
  double(map, { pixel }) {
    const [object, other] = selectedObjects(map)
    if (!object?.points || other) return
    const { points, shape } = object
    const { outline } = shapeOf(map.level, object)
    const reach = REACH / map.camera.zoom
    const vertex = outline.findIndex((at) => distance(at, pixel) <= reach)
    const edge = outline.findIndex(
      (at, i) => (i > 0 || shape === 'polygon') && distanceToSegment(pixel, at, outline.at(i - 1)!) <= reach,
    )
    if (vertex >= 0 && points.length > (shape === 'polygon' ? 3 : 2))
      map.document.edit(object, { points: points.toSpliced(vertex, 1) })
    else if (vertex < 0 && edge >= 0)
      map.document.edit(object, {
        points: points.toSpliced(edge, 0, toThousandths(pixelToLocal(map.level, object, pixel))),
      })
  },
}
