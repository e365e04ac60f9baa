import { ball, box, noise, shadow, stack, type Paint } from './pixels.ts'

export const LEAVES = ['#8fd45a', '#5cb548', '#3d9142', '#2b6f3c', '#1c4a30']
export const STONE = ['#d3d7de', '#a9afbb', '#828999', '#4b5162']

export const grass =
  (seed = 0): Paint =>
  (x, y) => {
    const tuft = (dy: number) => x % 15 > 0 && (y + dy) % 15 > 1 && noise(x, y + dy, seed) < 0.035
    return tuft(0) ? '#5aa548' : tuft(1) ? '#93d468' : '#72bb53'
  }

export const water =
  (frame = 0): Paint =>
  (x, y) =>
    y % 5 === 2 && (x + frame * (y % 2 ? 1 : 15) + y * 7) % 16 < 3 - (frame % 2) ? '#8fd0f2' : '#4a9fdc'

export const earth: Paint = (x, y) =>
  noise(x, y, 3) < 0.06 ? '#bf9a62' : noise(x, y, 4) < 0.04 ? '#ecd29e' : '#dab97f'

export const paving: Paint = (x, y) => {
  const along = (x + (y & 8) / 2) % 8
  return y % 8 === 7 || along === 7 ? '#868c9a' : y % 8 === 0 || along === 0 ? '#c8ccd4' : '#b0b5c0'
}

/** How deep a pixel of a 16×16 tile lies in a terrain that holds some of its corners. 0.5 is the border. */
function depth(bits: number, x: number, y: number): number {
  const ease = (at: number) => (1 - Math.cos(((at + 0.5) / 16) * Math.PI)) / 2
  const [u, v] = [ease(x), ease(y)]
  const corner = (point: number) => (bits >> point) & 1
  const blend = (corner(7) * (1 - u) + corner(1) * u) * (1 - v) + (corner(5) * (1 - u) + corner(3) * u) * v
  return blend + 0.035 * (Math.sin((x * Math.PI) / 4) + Math.sin((y * Math.PI) / 4))
}

const border =
  (inside: Paint, rings: string[]) =>
  (bits: number): Paint =>
  (x, y) => {
    const ring = Math.floor((depth(bits, x, y) - 0.3) / 0.1)
    return ring < 0 ? grass()(x, y) : (rings[ring] ?? inside(x, y))
  }

export const shore = border(water(), ['#5aa548', '#e8d59c', '#e6f6ff', '#74bdea'])
export const track = border(earth, ['#5aa548', '#b8935c'])

export const tree = stack(
  ball(LEAVES, 16, 9, 8),
  ball(LEAVES, 10, 16, 8, 7),
  ball(LEAVES, 22, 16, 8, 7),
  box(13, 18, 6, 11, (x) => ['#4a2f20', '#9a6a40', '#7d5233', '#7d5233', '#63402a', '#4a2f20'][x]),
  shadow(16, 28, 11, 3.5),
)

export const pine =
  (cx: number, top: number, height: number): Paint =>
  (x, y) => {
    const down = y - top
    const reach = down * 0.24 + (down % 5) * 0.55 + 0.6
    const across = x + 0.5 - cx
    if (down >= height && down < height + 3 && Math.abs(across) < 1.5) return '#63402a'
    if (down < 0 || down >= height || Math.abs(across) > reach) return undefined
    return down % 5 === 4
      ? LEAVES[4]
      : across < -reach / 3
        ? LEAVES[1]
        : across < reach / 3
          ? LEAVES[2]
          : LEAVES[3]
  }
