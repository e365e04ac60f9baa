import { terrainLayouts } from '../../shared/painting/terrain-layouts.ts'
import { earth, grass, LEAVES, paving, pine, shore, STONE, track, tree } from './ground.ts'
import { ball, noise, shadow, Sheet, stack, type Paint } from './pixels.ts'

/** A square texture laid on the diamond whose top corner is at (16, top). */
const flat =
  (texture: Paint, top = 16): Paint =>
  (x, y) => {
    const [across, down] = [(x + 0.5 - 16) / 2, y + 0.5 - top]
    const [u, v] = [Math.floor(down + across), Math.floor(down - across)]
    return u >= 0 && v >= 0 && u < 16 && v < 16 && texture(u, v)
  }

function block(top: Paint, [lit, dark, joint]: string[], height = 16): Paint {
  return stack(flat(top, 16 - height), (x, y) => {
    const down = Math.floor(y + 0.5 - (32 - height) + Math.abs(x + 0.5 - 16) / 2)
    if (down < 0 || down >= height) return undefined
    return down % 4 === 3 || (x + (down & 4)) % 8 === 0 ? joint : x < 16 ? lit : dark
  })
}

export function isometric() {
  const sheet = new Sheet(32, 32, 8, 6)
  terrainLayouts.corners.rows.forEach((row, y) =>
    row.forEach((bits, x) => {
      sheet.put(x, y, flat(bits ? shore(bits) : grass()))
      sheet.put(4 + x, y, flat(bits ? track(bits) : grass(1)))
    }),
  )
  const stone = STONE.slice(1)
  const wood = ['#b07a45', '#8c5e37', '#63402a']
  const boards: Paint = (x) => (x % 4 === 3 ? '#b07a45' : '#d9a566')
  const rows = [
    [
      flat(grass(2)),
      flat(paving),
      flat(boards),
      block(paving, stone),
      block(paving, stone, 8),
      block(boards, wood),
      block(earth, ['#cc7a55', '#a85c42', '#7a3f33']),
      block(grass(), ['#a67c4e', '#86603c', '#6e4d31'], 8),
    ],
    [
      (x: number, y: number) => tree(x, y + 2),
      stack(pine(16, 0, 23), shadow(16, 25, 8, 3)),
      stack(ball(LEAVES, 16, 20, 8, 6), shadow(16, 25, 9, 3)),
      stack(ball(STONE, 14, 21, 7, 5), ball(STONE, 21, 23, 4, 3), shadow(16, 25, 10, 3)),
      flat((x, y) => noise(x, y, 8) < 0.06 && (x % 2 ? '#ffffff' : '#f2739b')),
      block((x, y) => (noise(x, y) < 0.3 ? LEAVES[0] : LEAVES[1]), LEAVES.slice(2), 8),
      block((x) => (x % 4 ? '#e57b5a' : '#a23c35'), ['#f3e2bf', '#d4bf98', '#c4ab86']),
      block(() => '#bfe6ff90', ['#8fd0f290', '#74bdea90', '#e6f6ffb0']),
    ],
  ]
  rows.forEach((row, y) => row.forEach((paint, x) => sheet.put(x, 4 + y, paint)))
  return sheet.canvas
}
