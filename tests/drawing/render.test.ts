import { createCanvas, loadImage } from '@napi-rs/canvas'
import { expect, test } from 'vitest'
import { CellGrid } from '../../shared/level/cells.ts'
import { makeLayer } from '../../shared/level/layer.ts'
import { template, write } from '../setup/levels.ts'

function pixels(side, draw) {
  const context = createCanvas(side, side).getContext('2d')
  context.imageSmoothingEnabled = false
  draw(context)
  return Buffer.from(context.getImageData(0, 0, side, side).data)
}

test.each([1, 2])('runs of one tile look exactly as tiles drawn one by one, at scale %i', async (scale) => {
  const { level, pictures } = await template('topdown')
  const [cells, bounds] = [new CellGrid(), { x: 0, y: 0, width: 40, height: 40 }]
  // Grass, a see-through bush, and a gap.
  const values = Array.from({ length: 1600 }, (_, i) => [1, 67, 0][Math.floor(Math.sqrt(i * 9)) % 3])
  cells.writeRect('a', bounds, values)
  const layers = [makeLayer('tile', { id: 'a' })]
  const { main } = await write({ level: { ...level, bounds, cells, layers }, pictures }, 'png', { scale })
  const [picture, sheet] = await Promise.all([loadImage(main), loadImage([...pictures.values()][0])])
  const size = 16 * scale
  const oneByOne = (context) =>
    values.forEach((value, i) => {
      const from = [((value - 1) % 12) * 16, Math.floor((value - 1) / 12) * 16, 16, 16]
      if (value) context.drawImage(sheet, ...from, (i % 40) * size, Math.floor(i / 40) * size, size, size)
    })
  const drawn = pixels(40 * size, (context) => context.drawImage(picture, 0, 0))
  expect(drawn.equals(pixels(40 * size, oneByOne))).toBe(true)
})
