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
import { ACCENT, type Paper } from '../canvas/paper.ts'
import type { Editor } from '../editor/editor.ts'
import { dragEditor, onObjects, selectedObjects, selectObjects } from './object-selection.ts'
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

const tidy = ({ x, y }: Point): Point => ({ x: Number(x.toFixed(3)), y: Number(y.toFixed(3)) })

function turnHandle(editor: Editor, objects: LevelObject[]): Handle {
  const { level, geometry, camera } = editor
  const box = boxAround(objects.flatMap((object) => shapeOf(level, object).outline))
  const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 }
  const change = dragEditor(editor, objects)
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
          ...tidy(geometry.pixelToObject({ x: centre.x + x, y: centre.y + y })),
          rotation: (object.rotation + angle + 360) % 360,
        }
      }
      change(turned)
    },
  }
}

/** The opposite corner stays where it is. */
function cornerHandles(editor: Editor, object: LevelObject): Handle[] {
  const { level, geometry } = editor
  const change = dragEditor(editor, [object])
  const corners = cornersOf(localBox(level, object))
  return corners.map((corner, i) => ({
    at: localToPixel(level, object, corner),
    drag(pointer) {
      const box = boxAround([
        corners[(i + 2) % 4]!,
        pixelToLocal(level, object, snapped(editor, pointer.pixel, pointer)),
      ])
      const { x: width, y: height } = tidy({ x: Math.max(1, box.width), y: Math.max(1, box.height) })
      const resized = localBox(level, { ...object, width, height })
      const origin = localToPixel(level, object, { x: box.x - resized.x, y: box.y - resized.y })
      change(() => ({ ...tidy(geometry.pixelToObject(origin)), width, height }))
    },
  }))
}

function vertexHandles(editor: Editor, object: LevelObject, points: Point[]): Handle[] {
  const change = dragEditor(editor, [object])
  return points.map((vertex, i) => ({
    at: localToPixel(editor.level, object, vertex),
    round: true,
    drag(pointer) {
      const to = tidy(pixelToLocal(editor.level, object, snapped(editor, pointer.pixel, pointer)))
      change(() => ({ points: points.with(i, to) }))
    },
  }))
}

function handlesOf(editor: Editor, objects = selectedObjects(editor)): Handle[] {
  const [only, other] = objects
  if (!only || objects.length > 2000 || (!other && only.shape === 'point')) return []
  const own = other
    ? []
    : only.points
      ? vertexHandles(editor, only, only.points)
      : cornerHandles(editor, only)
  return [...own, turnHandle(editor, objects)]
}

/** Topmost first. */
function objectsUnder({ level, layer, camera }: Editor, pixel: Point): LevelObject[] {
  if (layer?.type !== 'object') return []
  const slack = REACH / camera.zoom
  return objectsIn(level, layer, grow({ ...pixel, width: 0, height: 0 }, slack))
    .filter((object) => hits(level, object, pixel, slack * 0.75))
    .reverse()
}

export function drawSelection(paper: Paper, handles = true): void {
  const { editor } = paper
  const objects = selectedObjects(editor)
  const draw = () =>
    objects.forEach((object) => {
      const { outline, box } = shapeOf(editor.level, object)
      trace(
        paper.context,
        outline.length > 1 ? outline : cornersOf(grow(box, 7 * paper.unit)),
        object.shape !== 'polyline',
      )
    })
  if (objects.length <= MOST_OUTLINED) {
    paper.shape(draw, '#ffffff', undefined, 3.5)
    paper.shape(draw, '#4f4bd6', undefined, 1.5)
  } else {
    const boxes = objects.map((object) => grow(shapeOf(editor.level, object).box, paper.unit))
    paper.context.fillStyle = `${ACCENT}90`
    for (const { x, y, width, height } of boxes.slice(0, MOST_TINTED))
      paper.context.fillRect(x, y, width, height)
    paper.polygon(cornersOf(boxes.reduce(union)), '#ffffff', undefined, 1, true)
  }
  if (handles) for (const { at, round } of handlesOf(editor, objects)) paper.handle(at, round)
}

function band(editor: Editor, first: Pointer): Gesture {
  let box = boxAround([first.pixel])
  return {
    move: ({ pixel }) => void (box = boxAround([first.pixel, pixel])),
    draw: (paper) => paper.polygon(cornersOf(box), ACCENT, `${ACCENT}30`, 1),
    end() {
      const { level, layer, choices } = editor
      const inside = layer?.type === 'object' ? objectsIn(level, layer, box).map(({ id }) => id) : []
      selectObjects(editor, [...(first.shift ? choices.objects : []), ...inside])
    },
  }
}

/** Dragging moves the selection. A click on what is selected already picks the next object below it. */
function press(editor: Editor, first: Pointer, under: LevelObject[]): Gesture {
  const { camera, choices } = editor
  const held = under.find(({ id }) => choices.objects.has(id))
  const grabbed = held ?? under[0]!
  if (first.shift)
    selectObjects(
      editor,
      held ? [...choices.objects].filter((id) => id !== held.id) : [...choices.objects, grabbed.id],
    )
  else if (!held) selectObjects(editor, [grabbed.id])
  const objects = selectedObjects(editor)
  const change = dragEditor(editor, objects)
  let moved = false
  return {
    move(pointer) {
      if (!(moved ||= distance(pointer.pixel, first.pixel) * camera.zoom > 3)) return
      const by = { x: pointer.pixel.x - first.pixel.x, y: pointer.pixel.y - first.pixel.y }
      const to = draggedBy(editor, grabbed, by, pointer)
      change(({ x, y }) => tidy({ x: x + to.x - grabbed.x, y: y + to.y - grabbed.y }))
    },
    end() {
      if (!moved && held && !first.shift)
        selectObjects(editor, [
          under[(under.indexOf(held) + Number(objects.length === 1)) % under.length]!.id,
        ])
    },
    draw: (paper) => drawSelection(paper, !moved),
  }
}

export const pickTool: Tool = {
  id: 'pick',
  name: 'Select objects',
  icon: MousePointer2,
  key: 's',
  suits: onObjects,
  options: ['snap', 'duplicate', 'raise', 'lower', 'delete'],
  hover: (paper) => drawSelection(paper),
  start(editor, pointer) {
    const handle = handlesOf(editor).find(
      ({ at }) => distance(at, pointer.pixel) * editor.camera.zoom <= REACH,
    )
    if (handle) return { move: (next) => handle.drag(next), draw: (paper) => drawSelection(paper, false) }
    const under = objectsUnder(editor, pointer.pixel)
    return under.length ? press(editor, pointer, under) : band(editor, pointer)
  },
  /** A double click removes the vertex under it, or adds one to the edge under it. */
  double(editor, { pixel }) {
    const [object, other] = selectedObjects(editor)
    if (!object?.points || other) return
    const { points, shape } = object
    const { outline } = shapeOf(editor.level, object)
    const reach = REACH / editor.camera.zoom
    const vertex = outline.findIndex((at) => distance(at, pixel) <= reach)
    const edge = outline.findIndex(
      (at, i) => (i > 0 || shape === 'polygon') && distanceToSegment(pixel, at, outline.at(i - 1)!) <= reach,
    )
    if (vertex >= 0 && points.length > (shape === 'polygon' ? 3 : 2))
      editor.document.edit(object, { points: points.toSpliced(vertex, 1) })
    else if (vertex < 0 && edge >= 0)
      editor.document.edit(object, {
        points: points.toSpliced(edge, 0, tidy(pixelToLocal(editor.level, object, pixel))),
      })
  },
}
