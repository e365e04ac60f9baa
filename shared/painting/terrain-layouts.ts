import type { Point } from '../level/rect.ts'
import { tileIdAt, type Sheet, type WangSet } from '../level/tileset.ts'
import type { Text } from '../messages/message.ts'

export interface TerrainLayout {
  name: Text
  type: WangSet['type']
  /** A bit for each edge and corner that has the terrain, clockwise from the top edge. -1 is no tile. */
  rows: number[][]
}

export const terrainLayouts = {
  patch: {
    name: { en: '3×3 patch', zh: '3×3 区块' },
    type: 'corner',
    rows: [
      [8, 40, 32],
      [10, 170, 160],
      [2, 130, 128],
    ],
  },
  corners: {
    name: { en: '16-tile corner', zh: '16 块角型' },
    type: 'corner',
    rows: [
      [32, 10, 168, 40],
      [136, 42, 170, 162],
      [2, 130, 138, 160],
      [0, 8, 34, 128],
    ],
  },
  edges: {
    name: { en: '16-tile edge', zh: '16 块边型' },
    type: 'edge',
    rows: [
      [16, 20, 84, 80],
      [17, 21, 85, 81],
      [1, 5, 69, 65],
      [0, 4, 68, 64],
    ],
  },
  blob: {
    name: { en: '47-tile blob (7×7)', zh: '47 块连片（7×7）' },
    type: 'mixed',
    rows: [
      [0, 4, 92, 124, 116, 80, -1],
      [16, 20, 87, 223, 241, 21, 64],
      [29, 117, 85, 71, 221, 125, 112],
      [31, 253, 113, 28, 127, 247, 209],
      [23, 199, 213, 95, 255, 245, 81],
      [5, 84, 93, 119, 215, 193, 17],
      [-1, 1, 7, 197, 69, 68, 65],
    ],
  },
  wideBlob: {
    name: { en: '47-tile blob (12×4)', zh: '47 块连片（12×4）' },
    type: 'mixed',
    rows: [
      [16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
      [17, 21, 85, 81, 29, 127, 253, 113, 31, 119, -1, 245],
      [1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
      [0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193],
    ],
  },
} satisfies Record<string, TerrainLayout>

/** The tiles of a block of a sheet that is laid out in a known way, with `inside` on `outside`. */
export function tilesOfLayout(layout: TerrainLayout, sheet: Sheet, corner: Point, inside = 1, outside = 0) {
  const used = (point: number) => layout.type === 'mixed' || point % 2 === (layout.type === 'corner' ? 1 : 0)
  return layout.rows.flatMap((row, y) =>
    row.flatMap((bits, x) => {
      const id = tileIdAt(sheet, corner.x + x, corner.y + y)
      const wang = Array.from({ length: 8 }, (_, point) =>
        (bits >> point) & 1 ? inside : used(point) ? outside : 0,
      )
      return id === undefined || bits < 0 ? [] : [{ id, wang }]
    }),
  )
}
