import { pictureRect } from '../drawing/level.ts'
import { limits } from '../level/limits.ts'
import type { Exported, Writing } from './format.ts'
import { refuse } from './messages.ts'

export async function write({ level, pictures, path, options, platform }: Writing): Promise<Exported> {
  const scale = Number(options.scale ?? 1)
  if (!(scale > 0 && scale < Infinity)) throw refuse('bad-option', { option: 'scale', expected: '> 0' })
  const { width, height } = pictureRect(level)
  const largest = limits.pictureSide / Math.max(width, height)
  if (scale > largest) {
    const unit = 10 ** (Math.floor(Math.log10(largest)) - 2)
    const fitting = Number((Math.floor(largest / unit) * unit).toPrecision(3))
    throw refuse('picture-size', {
      width: Math.round(width * scale),
      height: Math.round(height * scale),
      scale: fitting,
    })
  }
  return { files: [{ path, data: [await platform.render(level, pictures, scale)] }], notes: [] }
}
