import { geometryOf } from '../geometry/orientations.ts'
import type { ObjectLayer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import { grow, type Point, type Rect } from '../level/rect.ts'
import type { Context } from './art.ts'
import { localBox, shapeOf, shapesAlike } from './object-shape.ts'
import type { TilePainter } from './tiles.ts'

export const OBJECT_COLOUR = '#ff4f93'
const OBJECTS_A_STEP = 200

export function trace(context: Context, points: readonly Point[], closed = true): void {
  points.forEach(({ x, y }, i) => (i ? context.lineTo(x, y) : context.moveTo(x, y)))
  if (closed) context.closePath()
}

const indexes = new WeakMap<ObjectLayer['objects'], { of: Level; edges: Float64Array }>()

/** Each object's left, top, right and bottom, side by side, so that searching many is quick. */
function edgesOf(level: Level, { objects }: ObjectLayer): Float64Array {
  const known = indexes.get(objects)
  if (known && shapesAlike(known.of, level)) return known.edges
  const edges = new Float64Array(objects.length * 4)
  objects.forEach((object, i) => {
    const { x, y, width, height } = shapeOf(level, object).box
    edges[4 * i] = x - 1
    edges[4 * i + 1] = y - 1
    edges[4 * i + 2] = x + width + 1
    edges[4 * i + 3] = y + height + 1
  })
  indexes.set(objects, { of: level, edges })
  return edges
}

/** Bottom first. */
export function objectsIn(level: Level, layer: ObjectLayer, { x, y, width, height }: Rect): LevelObject[] {
  const edges = edgesOf(level, layer)
  const objects: LevelObject[] = []
  for (let at = 0; at < edges.length; at += 4) {
    if (edges[at]! < x + width && edges[at + 1]! < y + height && edges[at + 2]! > x && edges[at + 3]! > y)
      objects.push(layer.objects[at / 4]!)
  }
  const geometry = geometryOf(level)
  const depth = (object: LevelObject) => geometry.objectToPixel(object).y
  return layer.drawOrder === 'index' ? objects : objects.sort((a, b) => depth(a) - depth(b))
}

/** Draws in map pixels, in small steps. `shapes` adds the outlines that a game would not show. */
export function* drawObjects(
  context: Context,
  level: Level,
  layer: ObjectLayer,
  { seen, scale, shapes }: { seen: Rect; scale: number; shapes: boolean },
  tiles: TilePainter,
): Generator<void> {
  const alpha = context.globalAlpha
  const colour = (layer.colour ?? OBJECT_COLOUR).slice(0, 7)
  for (const [i, object] of objectsIn(level, layer, grow(seen, 8 / scale)).entries()) {
    if (i % OBJECTS_A_STEP === 0) yield
    if (!object.visible && !shapes) continue
    context.globalAlpha = alpha * Math.max(0, Math.min(1, object.visible ? object.opacity : 0.3))
    if (object.tile || object.text) drawUpright(context, level, object, tiles)
    else if (shapes) drawShape(context, object, shapeOf(level, object), colour, scale)
  }
  context.globalAlpha = alpha
}

export function drawShape(
  context: Context,
  { shape }: LevelObject,
  { outline, box }: { outline: Point[]; box: Rect },
  colour: string,
  scale: number,
): void {
  context.fillStyle = colour
  if (box.width + box.height > 0 && (box.width + box.height) * scale < 6) {
    return context.fillRect(box.x, box.y, 2 / scale, 2 / scale)
  }
  context.beginPath()
  if (box.width + box.height === 0) context.arc(box.x, box.y, 4 / scale, 0, 2 * Math.PI)
  else trace(context, outline, shape !== 'polyline')
  context.fillStyle = shape === 'point' ? '#ffffff' : `${colour}38`
  if (shape !== 'polyline') context.fill()
  context.strokeStyle = colour
  context.lineWidth = 2 / scale
  context.lineJoin = 'round'
  context.stroke()
}

function drawUpright(context: Context, level: Level, object: LevelObject, tiles: TilePainter): void {
  const { x, y } = geometryOf(level).objectToPixel(object)
  const box = localBox(level, object)
  context.save()
  context.translate(x, y)
  context.rotate((object.rotation * Math.PI) / 180)
  if (object.tile) tiles.draw(context, object.tile, box.x, box.y, box.width, box.height)
  else if (object.text) drawText(context, object.text, box)
  context.restore()
}

function drawText(context: Context, style: NonNullable<LevelObject['text']>, box: Rect): void {
  const { pixelSize, alignX, alignY } = style
  const family = JSON.stringify(style.fontFamily)
  context.font = `${style.italic ? 'italic ' : ''}${style.bold ? 'bold ' : ''}${pixelSize}px ${family}, sans-serif`
  context.fillStyle = style.colour
  context.textAlign = 'left'
  context.textBaseline = 'top'
  const lines = style.text.split('\n').flatMap((paragraph) => {
    const wrapped = ['']
    for (const word of paragraph.match(/\p{sc=Han}|[^\s\p{sc=Han}]*\s*/gu) ?? []) {
      const longer = wrapped.at(-1) + word
      if (style.wrap && wrapped.at(-1) && context.measureText(longer.trimEnd()).width > box.width)
        wrapped.push(word)
      else wrapped[wrapped.length - 1] = longer
    }
    return wrapped
  })
  const step = pixelSize * 1.2
  const top = (box.height - lines.length * step) * { top: 0, center: 0.5, bottom: 1 }[alignY]
  lines.forEach((line, i) => {
    const { width } = context.measureText(line.trimEnd())
    const x = (box.width - width) * { left: 0, justify: 0, center: 0.5, right: 1 }[alignX]
    const y = top + i * step
    context.fillText(line, x, y)
    if (style.underline) context.fillRect(x, y + pixelSize, width, pixelSize / 14)
    if (style.strikeout) context.fillRect(x, y + pixelSize / 2, width, pixelSize / 14)
  })
}
