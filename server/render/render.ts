import { Art, type Context, type Graphics } from '../../shared/drawing/art.ts'
import { drawLevel, pictureRect } from '../../shared/drawing/level.ts'
import { sniffPicture } from '../../shared/level/picture-file.ts'
import { pictureHashes, picturesOf, type Level } from '../../shared/level/level.ts'
import { enforce } from '../../shared/level/limits.ts'
import type { PictureSource } from '../../shared/level/picture.ts'

// Listing every installed font takes longer than drawing most maps. Text still finds the fonts that it needs.
process.env.DISABLE_SYSTEM_FONTS_LOAD ??= '1'
const { createCanvas, loadImage, PngFilter } = await import('@napi-rs/canvas')

/** Tiles repeat whole rows of pixels, which row filters would hide from the compressor. */
const PNG = { filters: PngFilter.None, compressionLevel: 3 }

const graphics: Graphics = {
  context: (width, height) => createCanvas(width, height).getContext('2d') as unknown as Context,
  decode: async (bytes) => (await loadImage(bytes)) as unknown as ImageBitmap,
}

/** A small file can hold a huge picture, and a level may name a size that its bytes do not have. */
async function enforceDecodedSize(level: Level, pictures: PictureSource): Promise<void> {
  let pixels = 0
  for (const hash of new Set(pictureHashes(level))) {
    const bytes = await pictures(hash)
    const { width = 0, height = 0 } = (bytes && sniffPicture(bytes)) ?? {}
    pixels += width * height
  }
  enforce('drawnPixels', pixels)
}

export async function render(level: Level, pictures: PictureSource, scale: number): Promise<Uint8Array> {
  await enforceDecodedSize(level, pictures)
  const art = new Art(graphics, pictures)
  await art.load(picturesOf(level))
  const rect = pictureRect(level)
  const side = (length: number) => Math.max(1, Math.round(length * scale))
  const canvas = createCanvas(side(rect.width), side(rect.height))
  const context = canvas.getContext('2d')
  if (level.background) {
    context.fillStyle = level.background
    context.fillRect(0, 0, canvas.width, canvas.height)
  }
  drawLevel(context as unknown as Context, level, art, rect, scale)
  return canvas.encode('png', PNG)
}
