import { Circle, Image, MapPin, Pentagon, Spline, Square, Type } from 'lucide'
import { drawShape, OBJECT_COLOUR } from '../../shared/drawing/object-layer.ts'
import { localBox, shapeOf } from '../../shared/drawing/object-shape.ts'
import { TilePainter } from '../../shared/drawing/tiles.ts'
import { makeObject, type LevelObject } from '../../shared/level/object.ts'
import { boxAround, distance, type Point } from '../../shared/level/rect.ts'
import type { Paper } from '../canvas/paper.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { drawSelection } from './object-editing.ts'
import { onObjects, selectObjects, snapped } from './object-selection.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'

type Make = (editor: Editor, at: Point) => LevelObject | undefined

const placeOf = (editor: Editor, pointer: Pointer): Point =>
  editor.geometry.pixelToObject(snapped(editor, pointer.pixel, pointer))

function add(editor: Editor, object: LevelObject | undefined): void {
  if (!object) return
  editor.document.addObject(editor.choices.layer, object)
  selectObjects(editor, [object.id])
}

function preview({ context, editor: { level, art }, unit }: Paper, object: LevelObject | undefined): void {
  if (!object) return
  const shape = shapeOf(level, object)
  context.setLineDash([])
  context.imageSmoothingEnabled = false
  if (object.tile)
    new TilePainter(level, art).draw(
      context,
      object.tile,
      shape.box.x,
      shape.box.y,
      shape.box.width,
      shape.box.height,
    )
  else drawShape(context, object, shape, OBJECT_COLOUR, 1 / unit)
}

/** A click without a drag makes one the size of a cell. */
const dragged =
  (shape: 'rectangle' | 'ellipse') =>
  (editor: Editor, first: Pointer): Gesture => {
    const from = placeOf(editor, first)
    const { tileWidth, tileHeight } = editor.level
    let box = boxAround([from])
    return {
      move: (pointer) => void (box = boxAround([from, placeOf(editor, pointer)])),
      draw: (paper) => preview(paper, makeObject({ shape, ...box })),
      end: () =>
        add(
          editor,
          makeObject({ shape, ...box, width: box.width || tileWidth, height: box.height || tileHeight }),
        ),
    }
  }

/** Each click adds a vertex. A click on the first or the last one ends it. */
const clicked =
  (shape: 'polygon' | 'polyline') =>
  (editor: Editor, first: Pointer): Gesture => {
    const from = placeOf(editor, first)
    const points = [{ x: 0, y: 0 }]
    const local = (pointer: Pointer) => ({
      x: placeOf(editor, pointer).x - from.x,
      y: placeOf(editor, pointer).y - from.y,
    })
    let next = points[0]!
    editor.say(t('Click to add points. Click the first or last point to finish.'))
    return {
      move: (pointer) => void (next = local(pointer)),
      draw: (paper) => preview(paper, makeObject({ shape, ...from, points: [...points, next] })),
      end() {
        const near = (at: Point) => distance(at, next) * editor.camera.zoom < 8
        if (!near(points[0]!) && !near(points.at(-1)!)) points.push(next)
        else if (points.length > (shape === 'polygon' ? 2 : 1)) {
          editor.say('')
          return add(editor, makeObject({ shape, ...from, points }))
        }
        return 'more'
      },
    }
  }

const placed = (make: Make): Pick<Tool, 'start' | 'hover'> => ({
  start: (editor) => ({ end: (pointer) => add(editor, make(editor, placeOf(editor, pointer))) }),
  hover(paper, pointer) {
    drawSelection(paper, false)
    if (pointer) preview(paper, make(paper.editor, placeOf(paper.editor, pointer)))
  },
})

const tile: Make = ({ level, choices }, at) => {
  const object = makeObject({ shape: 'tile', tile: choices.stamp.values.find(Boolean), ...at })
  const { width, height } = localBox(level, object)
  return width ? { ...object, width, height } : undefined
}

const text: Make = (_editor, at) =>
  makeObject({
    shape: 'text',
    ...at,
    width: 96,
    height: 20,
    text: { text: t('Text'), colour: '#ffffff', wrap: true },
  })

const tools: Omit<Tool, 'suits'>[] = [
  { id: 'add-rectangle', name: 'Add a rectangle', icon: Square, key: 'r', start: dragged('rectangle') },
  { id: 'add-ellipse', name: 'Add an ellipse', icon: Circle, key: 'c', start: dragged('ellipse') },
  {
    id: 'add-point',
    name: 'Add a point',
    icon: MapPin,
    key: 'i',
    ...placed((_editor, at) => makeObject({ shape: 'point', ...at })),
  },
  { id: 'add-polygon', name: 'Add a polygon', icon: Pentagon, key: 'p', start: clicked('polygon') },
  { id: 'add-polyline', name: 'Add a polyline', icon: Spline, key: 'l', start: clicked('polyline') },
  { id: 'add-tile', name: 'Add a tile', icon: Image, key: 't', ...placed(tile) },
  { id: 'add-text', name: 'Add text', icon: Type, key: 'e', ...placed(text) },
]

export const addingTools = tools.map((tool): Tool => ({
  suits: onObjects,
  options: ['snap'],
  hover: (paper) => drawSelection(paper, false),
  ...tool,
}))
