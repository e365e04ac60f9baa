import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CellGrid, cellAt, chunkKey, chunkPosition, paintedRect, readRect } from '../../shared/level/cells.ts'

test('a chunk key decodes to its chunk over the whole range', () => {
  const position = fc.integer({ min: -32768, max: 32768 })
  fc.assert(
    fc.property(position, position, (x, y) => {
      expect(chunkPosition(chunkKey(x, y))).toEqual({ x, y })
    }),
  )
})

test('a rectangle across negative chunks reads back as it was written', () => {
  const grid = new CellGrid()
  const rect = { x: -40, y: -3, width: 70, height: 40 }
  const values = Uint32Array.from({ length: 70 * 40 }, (_, i) => i + 1)
  grid.writeRect('a', rect, values)
  expect(readRect(grid, 'a', rect)).toEqual(values)
  expect(cellAt(grid, 'a', -39, -2)).toBe(72)
  expect(paintedRect(grid, ['a'])).toEqual(rect)
})

test('a cell past the range of coordinates is refused with the limit', () => {
  expect(() => new CellGrid().set('a', 0, -1_048_577, 1)).toThrow(
    'The limit is 1,048,576 cells from the origin',
  )
})
