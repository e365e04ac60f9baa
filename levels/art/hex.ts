import { earth, grass, pine, STONE, water } from './ground.ts'
import { ball, noise, Sheet, sprite, stack, type Paint } from './pixels.ts'

const inside = (x: number, y: number) =>
  x >= 0 && x < 28 && Math.min(y + 0.5, 31.5 - y) >= (8 * Math.abs(x + 0.5 - 14)) / 14

const hexagon =
  (rim: string, ...paints: Paint[]): Paint =>
  (x, y) =>
    inside(x, y) && (inside(x + 1, y) && inside(x, y + 1) ? stack(...paints)(x, y) : rim)

const peak =
  (cx: number, top: number, foot: number): Paint =>
  (x, y) => {
    const across = x + 0.5 - cx
    if (y < top || y > foot || Math.abs(across) > (y - top + 1) * 0.62) return undefined
    const lit = across < (noise(0, y) - 0.5) * 2
    return y < top + 5 + (x % 2) ? (lit ? '#ffffff' : STONE[0]) : lit ? STONE[1] : STONE[3]
  }

const hut = (x: number, y: number) =>
  sprite(
    { r: '#cc5643', d: '#a23c35', w: '#f3e2bf', o: '#4a2f20' },
    '..rrrd.. .rrrrdd. rrrrrddd .wwwwww. .wowwow. .wowwww.',
    x,
    y,
  )

export function hex() {
  const sheet = new Sheet(28, 32, 5, 2)
  const land = (...paints: Paint[]) => hexagon('#5aa548', ...paints, grass())
  const hills = ['#b4dd74', '#93c85e', '#6ba64a', '#54903f']
  const tiles = [
    land(),
    hexagon('#3f8fcb', water()),
    hexagon('#c9a66c', earth),
    land(pine(14, 13, 10), pine(7, 8, 10), pine(21, 8, 10), pine(14, 3, 10)),
    land(peak(19, 12, 24), peak(11, 5, 23)),
    land(ball(hills, 17, 20, 8, 5), ball(hills, 11, 13, 8, 5)),
    land(hut(10, 19), hut(4, 11), hut(15, 9)),
    hexagon('#b8935c', (x, y) => ((x + y) % 4 < 2 ? '#f0cf5e' : '#d4a843')),
    hexagon('#c5d6e6', (x, y) => (noise(x, y) < 0.07 ? '#d3e3f2' : '#f4f9ff')),
    hexagon('#2b6ba8', (x, y) => (water(1)(x, y) === '#4a9fdc' ? '#3379bb' : '#4a9fdc')),
  ]
  tiles.forEach((paint, i) => sheet.put(i % 5, Math.floor(i / 5), paint))
  return sheet.canvas
}
