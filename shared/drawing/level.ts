import { geometryOf } from '../geometry/orientations.ts'
import { extentOf } from '../level/extent.ts'
import type { GroupLayer, ImageLayer, Layer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import { union, type Point, type Rect } from '../level/rect.ts'
import { type Art, type Context } from './art.ts'
import { drawCells, seenBy, type Window } from './cell-layer.ts'
import { multiply } from './colours.ts'
import { drawObjects } from './object-layer.ts'
import { TilePainter } from './tiles.ts'

/** A layer with what its groups add to it. */
export interface Placed {
  layer: Exclude<Layer, GroupLayer>
  opacity: number
  tint: string | undefined
  offset: Point
  parallax: Point
}

const TOP = { opacity: 1, tint: undefined, offset: { x: 0, y: 0 }, parallax: { x: 1, y: 1 } }

/** The layers to draw, bottom first. */
export const placedLayers = (
  layers: readonly Layer[],
  shows = (layer: Layer) => layer.visible,
  group: Omit<Placed, 'layer'> = TOP,
): Placed[] =>
  layers.filter(shows).flatMap((layer) => {
    const own = {
      opacity: group.opacity * layer.opacity,
      tint: multiply(group.tint, layer.tint),
      offset: { x: group.offset.x + layer.offsetX, y: group.offset.y + layer.offsetY },
      parallax: { x: group.parallax.x * layer.parallaxX, y: group.parallax.y * layer.parallaxY },
    }
    return layer.type === 'group' ? placedLayers(layer.layers, shows, own) : [{ layer, ...own }]
  })

/** Image layers hang from the top left of a bounded map's box. */
const imageOrigin = (level: Level): Point =>
  level.bounds ? geometryOf(level).pixelRect(level.bounds) : { x: 0, y: 0 }

/** The box of a picture of the whole level, with room for the layers' offsets. */
export function pictureRect(level: Level): Rect {
  const map = geometryOf(level).pixelRect(extentOf(level))
  return placedLayers(level.layers, () => true).reduce(
    (rect, { offset }) => union(rect, { ...map, x: map.x + offset.x, y: map.y + offset.y }),
    map,
  )
}

function drawImageLayer(
  context: Context,
  level: Level,
  layer: ImageLayer,
  seen: Rect,
  image: CanvasImageSource,
) {
  const { width, height } = layer.picture!
  const { x, y } = imageOrigin(level)
  const repeat =
    layer.repeatX && layer.repeatY ? 'repeat' : layer.repeatX ? 'repeat-x' : layer.repeatY && 'repeat-y'
  if (!repeat) return context.drawImage(image, x, y)
  context.translate(x, y)
  context.fillStyle = context.createPattern(image, 'repeat')!
  const [left, across] = layer.repeatX ? [seen.x - x, seen.width] : [0, width]
  const [top, down] = layer.repeatY ? [seen.y - y, seen.height] : [0, height]
  context.fillRect(left, top, across, down)
}

export interface LayerLook {
  tiles: TilePainter
  art: Art
  tint: string | undefined
  /** Outline the objects that have no picture. */
  shapes: boolean
}

/** Draws one layer, without its offset or opacity, in small steps. */
export function* drawLayer(
  context: Context,
  level: Level,
  layer: Placed['layer'],
  window: Window,
  { tiles, art, tint, shapes }: LayerLook,
): Generator<void> {
  const { scale, left, top } = window
  context.imageSmoothingEnabled = scale < 1
  if (layer.type === 'tile' || layer.type === 'value')
    return yield* drawCells(context, level, layer, window, tiles, art)
  context.save()
  try {
    context.transform(scale, 0, 0, scale, -left, -top)
    const seen = seenBy(window)
    if (layer.type === 'object')
      return yield* drawObjects(context, level, layer, { seen, scale, shapes }, tiles)
    const image = layer.picture && art.image(layer.picture, tint)
    if (image) drawImageLayer(context, level, layer, seen, image)
  } finally {
    context.restore()
  }
}

/** Draws the visible layers over the whole of a canvas. Load the level's pictures into `art` first. */
export function drawLevel(
  context: Context,
  level: Level,
  art: Art,
  rect: Rect,
  scale: number,
  shapes = false,
): void {
  const part = { x: 0, y: 0, width: context.canvas.width, height: context.canvas.height }
  for (const { layer, opacity, tint, offset } of placedLayers(level.layers)) {
    const [left, top] = [Math.round((rect.x - offset.x) * scale), Math.round((rect.y - offset.y) * scale)]
    const look = { tiles: new TilePainter(level, art, tint), art, tint, shapes }
    // At a small scale cells are written as pixels, which would replace the layers below.
    const own = scale < 1 ? art.graphics.context(part.width, part.height) : context
    context.globalAlpha = opacity
    Array.from(drawLayer(own, level, layer, { scale, left, top, part }, look))
    if (own !== context) context.drawImage(own.canvas, 0, 0)
  }
  context.globalAlpha = 1
}
