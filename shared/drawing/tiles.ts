import { geometryOf } from '../geometry/orientations.ts'
import { tilesetAt, type Level } from '../level/level.ts'
import type { Picture } from '../level/picture.ts'
import type { Rect } from '../level/rect.ts'
import {
  FLIP_DIAGONAL,
  FLIP_X,
  FLIP_Y,
  slotOf,
  tileIdOf,
  TURN_HEX,
  withoutFlags,
} from '../level/tile-cell.ts'
import { tileArt, tileOf, type Tileset } from '../level/tileset.ts'
import type { Art, Context } from './art.ts'
import { colourFor } from './colours.ts'

export interface Sprite {
  tileset: Tileset
  picture: Picture
  image: CanvasImageSource | undefined
  rect: Rect
  animated: boolean
}

/** The tile that an animation shows at a time in milliseconds. */
export function frameAt(tileset: Tileset, id: number, time: number): number {
  const frames = tileOf(tileset, id)?.animation ?? []
  let left = time % frames.reduce((sum, frame) => sum + frame.milliseconds, 0)
  return frames.find((frame) => (left -= frame.milliseconds) < 0)?.tile ?? id
}

/** Draws the tiles of one level at one moment. */
export class TilePainter {
  /** It has drawn a tile that moves. */
  animated = false
  private readonly sprites = new Map<number, Sprite | null>()
  private readonly sixfold: boolean

  constructor(
    private readonly level: Level,
    private readonly art: Art,
    private readonly tint?: string,
    private readonly time = 0,
  ) {
    this.sixfold = geometryOf(level).sixfold
  }

  sprite(cell: number): Sprite | null {
    const tile = withoutFlags(cell)
    let sprite = this.sprites.get(tile)
    if (sprite === undefined) {
      const tileset = tilesetAt(this.level, slotOf(tile))
      const found = tileset && tileArt(tileset, frameAt(tileset, tileIdOf(tile), this.time))
      const animated = !!tileset && !!tileOf(tileset, tileIdOf(tile))?.animation.length
      sprite = found ? { ...found, tileset, animated, image: this.art.image(found.picture, this.tint) } : null
      this.sprites.set(tile, sprite)
      this.animated ||= animated
    }
    return sprite
  }

  /** Fills a box with a tile, flipped as its cell says. */
  draw(context: Context, cell: number, x: number, y: number, width: number, height: number): void {
    const sprite = this.sprite(cell)
    if (!sprite) return
    const { image, rect } = sprite
    if (!image) return drawPlaceholder(context, sprite, tileIdOf(cell), { x, y, width, height })
    if (cell === withoutFlags(cell)) {
      return context.drawImage(image, rect.x, rect.y, rect.width, rect.height, x, y, width, height)
    }
    context.save()
    context.translate(x + width / 2, y + height / 2)
    if (this.sixfold)
      context.rotate((((cell & FLIP_DIAGONAL ? 1 : 0) + (cell & TURN_HEX ? 2 : 0)) * Math.PI) / 3)
    context.scale(cell & FLIP_X ? -width : width, cell & FLIP_Y ? -height : height)
    if (!this.sixfold && cell & FLIP_DIAGONAL) context.transform(0, 1, 1, 0, 0, 0)
    context.drawImage(image, rect.x, rect.y, rect.width, rect.height, -0.5, -0.5, 1, 1)
    context.restore()
  }
}

/** Where a tile goes, given the bottom left of its cell. */
export function tileBox(
  level: Level,
  cell: number,
  { rect, tileset }: Pick<Sprite, 'rect' | 'tileset'>,
  left: number,
  bottom: number,
): Rect {
  let { width, height } = rect
  let x = left + tileset.offsetX
  let y = bottom + tileset.offsetY
  if (tileset.renderSize === 'grid') {
    const { tileWidth, tileHeight } = level
    const fit = tileset.fillMode === 'stretch' ? 0 : Math.min(tileWidth / width, tileHeight / height)
    ;[width, height] = fit ? [width * fit, height * fit] : [tileWidth, tileHeight]
    x += (tileWidth - width) / 2
    y -= (tileHeight - height) / 2
  }
  if (cell & FLIP_DIAGONAL && !geometryOf(level).sixfold) [width, height] = [height, width]
  return { x, y: y - height, width, height }
}

function drawPlaceholder(context: Context, { tileset, picture }: Sprite, id: number, box: Rect): void {
  context.fillStyle = colourFor(id + tileset.slot * 7)
  context.fillRect(box.x, box.y, box.width, box.height)
  if (box.height < 12) return
  const label = tileset.sheet ? String(id) : picture.path.replace(/^.*\/|\.\w+$/g, '')
  context.fillStyle = '#000000b0'
  context.font = `${Math.min(Math.max(12, box.height / 5), box.height / 2)}px sans-serif`
  context.textAlign = 'center'
  context.textBaseline = 'middle'
  context.fillText(label, box.x + box.width / 2, box.y + box.height / 2, box.width - 2)
}

const overhangs = new WeakMap<readonly Tileset[], number>()

/** The farthest that any tile reaches out of its cell, in pixels. */
export function overhangOf({ tilesets, tileWidth, tileHeight }: Level): number {
  let longest = overhangs.get(tilesets)
  if (longest === undefined) {
    longest = 0
    for (const { sheet, tiles, offsetX, offsetY, ...size } of tilesets) {
      const shapes = sheet
        ? [{ width: size.tileWidth, height: size.tileHeight }]
        : tiles.map((tile) => tile.crop ?? tile.picture)
      const offset = Math.max(Math.abs(offsetX), Math.abs(offsetY))
      for (const shape of shapes)
        if (shape) longest = Math.max(longest, shape.width + offset, shape.height + offset)
    }
    overhangs.set(tilesets, longest)
  }
  return Math.max(0, longest - Math.min(tileWidth, tileHeight))
}
