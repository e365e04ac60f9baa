import { Circle, Image, MapPin, Pentagon, Spline, Square, Type } from 'lucide'
import { drawShape, OBJECT_COLOUR } from '../../shared/drawing/object-layer.ts'
import { localBox, shapeOf } from '../../shared/drawing/object-shape.ts'
import { TilePainter } from '../../shared/drawing/tiles.ts'
import { makeObject, type LevelObject } from '../../shared/level/object.ts'
import { boxAround, distance, type Point } from '../../shared/level/rect.ts'
import type { OverlayPainter } from '../drawing/overlay-painter.ts'
import { t } from '../locales/language.ts'
import type { ToolContext } from '../state/contexts.ts'
import { drawSelection } from './object-editing.ts'
import { onObjects, selectObjects } from './object-selection.ts'
import { centredOn, placedAt, snapped } from './snapping.ts'
import type { Gesture, Pointer, Tool } from './tool.ts'

/** In screen pixels. */
const CLICK_REACH = 3

type Make = (map: ToolContext) => LevelObject | undefined

const placeOf = (map: ToolContext, pointer: Pointer): Point =>
  map.geometry.pixelToObject(snapped(map, pointer.pixel, pointer))

function add(map: ToolContext, object: LevelObject | undefined): void {
  if (!object) return
  map.document.addObject(map.view.layer, object)
  selectObjects(map, [object.id])
}

function preview(
  { context, map: { level, pictures }, unit }: OverlayPainter,
  object: LevelObject | undefined,
): void {
  if (!object) return
  const shape = shapeOf(level, object)
  context.setLineDash([])
  context.imageSmoothingEnabled = false
  if (object.tile)
    new TilePainter(level, pictures.art).draw(
      context,
      object.tile,
      shape.box.x,
      shape.box.y,
      shape.box.width,
      shape.box.height,
    )
  else drawShape(context, object, shape, OBJECT_COLOUR, 1 / unit)
}

/** The size of a cell, in the space that objects are placed in. */
const cellSize = ({ level: { orientation, tileWidth, tileHeight } }: ToolContext) => ({
  width: orientation === 'isometric' ? tileHeight : tileWidth,
  height: tileHeight,
})

/** A click without a drag makes one the size of a cell, round the pointer. */
const dragged =
  (shape: 'rectangle' | 'ellipse') =>
  (map: ToolContext, first: Pointer): Gesture => {
    const cell = makeObject({ shape, ...cellSize(map) })
    const onCell = { ...cell, ...centredOn(map, cell, first.pixel, first) }
    let object = onCell
    return {
      move(pointer) {
        const box = boxAround([placeOf(map, first), placeOf(map, pointer)])
        const isClick = distance(first.pixel, pointer.pixel) * map.camera.zoom <= CLICK_REACH
        object = {
          ...onCell,
          ...(!isClick && box.width > 0 && { x: box.x, width: box.width }),
          ...(!isClick && box.height > 0 && { y: box.y, height: box.height }),
        }
      },
      draw: (painter) => preview(painter, object),
      end: () => add(map, object),
    }
  }

/** Each click adds a vertex. A click on the first or the last one ends it. */
const clicked =
  (shape: 'polygon' | 'polyline') =>
  (map: ToolContext, first: Pointer): Gesture => {
    const from = placeOf(map, first)
    const points = [{ x: 0, y: 0 }]
    const local = (pointer: Pointer) => ({
      x: placeOf(map, pointer).x - from.x,
      y: placeOf(map, pointer).y - from.y,
    })
    let next = points[0]!
    return {
      hint: t('Click to add points. Click the first or last point to finish.'),
      move: (pointer) => void (next = local(pointer)),
      draw: (painter) => preview(painter, makeObject({ shape, ...from, points: [...points, next] })),
      end() {
        const near = (at: Point) => distance(at, next) * map.camera.zoom < 8
        if (!near(points[0]!) && !near(points.at(-1)!)) points.push(next)
        else if (points.length > (shape === 'polygon' ? 2 : 1))
          return add(map, makeObject({ shape, ...from, points }))
        return 'more'
      },
    }
  }

function placed(make: Make): Pick<Tool, 'start' | 'hover'> {
  const under = (map: ToolContext, pointer: Pointer) => {
    const object = make(map)
    return object && { ...object, ...placedAt(map, object, pointer.pixel, pointer) }
  }
  return {
    start: (map) => ({ end: (pointer) => add(map, under(map, pointer)) }),
    hover(map, painter, pointer) {
      drawSelection(map, painter, false)
      if (pointer) preview(painter, under(map, pointer))
    },
  }
}

const tile: Make = ({ level, user }) => {
  const object = makeObject({ shape: 'tile', tile: user.stamp.values.find(Boolean) })
  const { width, height } = localBox(level, object)
  return width ? { ...object, width, height } : undefined
}

const text: Make = () =>
  makeObject({
    shape: 'text',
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
    ...placed(() => makeObject({ shape: 'point' })),
  },
  { id: 'add-polygon', name: 'Add a polygon', icon: Pentagon, key: 'p', start: clicked('polygon') },
  { id: 'add-polyline', name: 'Add a polyline', icon: Spline, key: 'l', start: clicked('polyline') },
  { id: 'add-tile', name: 'Add a tile', icon: Image, key: 't', usesStamp: true, ...placed(tile) },
  { id: 'add-text', name: 'Add text', icon: Type, key: 'e', ...placed(text) },
]

export const addingTools = tools.map((tool): Tool => ({
  suits: onObjects,
  options: ['snap'],
  hover: (map, painter) => drawSelection(map, painter, false),
  ...tool,
}))
