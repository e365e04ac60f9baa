import fc from 'fast-check'
import { expect, test } from 'vitest'
import { gridOf, makeSheet, tileIdAt, tilePosition } from '../../shared/level/tileset.ts'

const size = { tileWidth: 8, tileHeight: 8 }
const cut = (columns, rows) => ({
  picture: { path: '', width: columns * 8, height: rows * 8 },
  margin: 0,
  spacing: 0,
})

test('a picture 256 px wide with 31 px tiles, margin 1 and spacing 1 has 8 columns', () => {
  const picture = { path: '', width: 256, height: 32 }
  expect(gridOf({ tileWidth: 31, tileHeight: 31 }, { picture, margin: 1, spacing: 1 })).toEqual({
    columns: 8,
    rows: 1,
  })
})

test('every tile keeps its id and its place however its picture is replaced', () => {
  const side = fc.integer({ min: 1, max: 7 })
  fc.assert(
    fc.property(fc.array(fc.tuple(side, side), { minLength: 1, maxLength: 5 }), (sizes) => {
      const places = []
      let sheet
      for (const [columns, rows] of sizes) {
        sheet = makeSheet(size, cut(columns, rows), sheet)
        const whole = sheet.grids.at(-1)
        for (let id = 0; id < whole.columns * whole.rows; id++) {
          const place = tilePosition(sheet, id)
          expect(place).toEqual((places[id] ??= place))
          expect(tileIdAt(sheet, place.x, place.y)).toBe(id)
        }
      }
    }),
  )
})
