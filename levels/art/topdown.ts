import { terrainLayouts } from '../../shared/painting/terrain-layouts.ts'
import { grass, LEAVES, paving, pine, shore, STONE, track, tree, water } from './ground.ts'
import { ball, box, shadow, Sheet, sprite, stack, type Paint } from './pixels.ts'

const WOOD = { o: '#4a2f20', w: '#b07a45', l: '#d9a566', d: '#7d5233', g: '#ffd75e' }

function fence(bits: number): Paint {
  const rail: Paint = (_, y) => [WOOD.l, WOOD.d, undefined, WOOD.l, WOOD.d][y]
  const upright: Paint = (x) => [WOOD.l, WOOD.d][x]
  const none: Paint = () => undefined
  return stack(
    bits & 16 ? box(7, 9, 2, 7, upright) : none,
    sprite(WOOD, '.oo. ollo olwo owwo owdo owdo owdo owdo owdo oddo', 6, 3),
    bits & 1 ? box(7, 0, 2, 4, upright) : none,
    bits & 4 ? box(8, 6, 8, 5, rail) : none,
    bits & 64 ? box(0, 6, 8, 5, rail) : none,
    shadow(8, 13, 4, 2),
  )
}

const flowers = (p: string): Paint => {
  const flower = (x: number, y: number) => sprite({ p, c: '#ffe27a', s: '#3d9142' }, '.p. pcp .p. .s.', x, y)
  return stack(flower(2, 3), flower(10, 5), flower(5, 10))
}

const pane = sprite(
  { o: WOOD.o, b: '#9bd8f5', w: '#e6f6ff' },
  'ooooooo owboboo obbobbo ooooooo obbobbo obbobbo ooooooo',
)
const house = stack(
  box(33, 0, 6, 9, (x, y) => (x % 5 === 0 || y === 0 ? STONE[3] : y < 3 ? STONE[0] : STONE[2])),
  (x, y) => {
    const inset = Math.max(0, 6 - Math.floor((y - 3) / 3))
    if (y < 3 || y > 26 || x < inset || x > 47 - inset) return undefined
    if (y === 3 || y === 26 || x === inset || x === 47 - inset) return '#5e2426'
    return y % 4 === 2 || (x + ((y + 1) & 4)) % 8 === 0 ? '#a23c35' : y % 4 === 3 ? '#e57b5a' : '#cc5643'
  },
  box(19, 33, 10, 13, (x, y) =>
    x % 9 === 0 || y === 0 ? WOOD.o : x === 7 && y === 7 ? WOOD.g : x % 3 ? WOOD.w : WOOD.d,
  ),
  box(7, 33, 7, 7, pane),
  box(34, 33, 7, 7, pane),
  box(3, 27, 42, 19, (x, y) =>
    x % 41 === 0 || y === 18 ? WOOD.o : y < 3 ? '#c4ab86' : y > 14 ? STONE[1] : '#f3e2bf',
  ),
  box(2, 44, 45, 4, () => '#10281c48'),
)

const wall: Paint = (x, y) =>
  y < 5 ? STONE[y === 0 || y === 4 ? 1 : 0] : y % 4 === 3 || (x + (y & 4)) % 8 === 0 ? STONE[3] : STONE[2]
const planks: Paint = (x, y) =>
  x % 4 === 3 ? WOOD.d : y % 13 === 1 && x % 4 === 1 ? WOOD.o : x % 4 ? WOOD.w : WOOD.l

export function topdown() {
  const sheet = new Sheet(16, 16, 12, 7)
  terrainLayouts.corners.rows.forEach((row, y) =>
    row.forEach((bits, x) => {
      sheet.put(x, y, bits ? shore(bits) : grass())
      sheet.put(4 + x, y, bits ? track(bits) : grass(1))
    }),
  )
  terrainLayouts.edges.rows.forEach((row, y) => row.forEach((bits, x) => sheet.put(8 + x, y, fence(bits))))
  sheet.put(0, 4, house, 3, 3)
  sheet.put(3, 4, tree, 2, 2)
  sheet.put(5, 4, stack(pine(8, 1, 25), shadow(8, 29, 6, 2.5)), 1, 2)
  const singles = [
    [grass(2), grass(5), water(1), water(2), water(3), paving],
    [
      flowers('#ffffff'),
      flowers('#f2739b'),
      flowers('#8f8cf5'),
      planks,
      wall,
      box(0, 0, 16, 16, (x, y) => planks(y, x)),
    ],
  ]
  singles.forEach((row, y) => row.forEach((paint, x) => sheet.put(6 + x, 4 + y, paint)))
  const props = [
    ball(LEAVES, 8, 8, 7, 6),
    ball(STONE, 8, 9, 6, 5),
    sprite(
      WOOD,
      '.oooooooooo. ollllllllllo owwwwwwwwwwo ooooogoooooo owwwoggowwwo owwwwoowwwwo oddddddddddo oooooooooooo',
      2,
      5,
    ),
    sprite(
      WOOD,
      'oooooooooooo ollllllllllo olddldddlddo ollllllllllo owddddwddwwo oooooooooooo ....owdo.... ....owdo.... ....owdo....',
      2,
      4,
    ),
    sprite(
      WOOD,
      '.oooooo. ollllllo oddddddo owlwwwdo oooooooo owlwwwdo owlwwwdo oooooooo owlwwwdo .oooooo.',
      4,
      3,
    ),
    sprite(
      { r: '#d9483b', w: '#fff6e6', o: '#5e2426' },
      '..oooo.. .orwrro. orrrrwro owrrrrro .oooooo. ...ww... ...ww...',
      4,
      6,
    ),
    sprite(
      { ...WOOD, f: '#ff8a3d' },
      '....f... ...ff... ..ffgf.. .ffggff. .fggggf. .ffggff. odwffwdo .oddddo.',
      4,
      5,
    ),
    sprite(
      { g: WOOD.g, l: '#fff6c9', o: '#a8741a' },
      '..oooo.. .ollggo. olggoggo olggoggo olggoggo oggggggo .oggggo. ..oooo..',
      4,
      4,
    ),
    sprite(
      { ...WOOD, r: '#d9483b' },
      'orrrr... orrrrrr. orrrrrrr orrrrr.. orr..... o....... o....... o....... o....... o....... o.......',
      5,
      2,
    ),
  ]
  props.forEach((paint, x) => sheet.put(3 + x, 6, stack(paint, shadow(8, 13, 6, 2))))
  return sheet.canvas
}
