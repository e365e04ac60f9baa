export const kind = 'action'
export const name = 'Maze'
export const params = {
  layer: { type: 'layer', label: 'Layer' },
  wall: { type: 'tile', label: 'Wall', default: 1 },
  seed: { type: 'int', label: 'Seed', default: 1 },
}

/** Fills a layer with walls, then digs passages from the top left so that one route joins any two places. */
export default function (map, { layer, wall, seed }) {
  const { width, height } = map
  const cells = layer.cells.fill(wall)
  const next = random(seed)
  const trail = [width + 1]
  const ways = []
  cells[width + 1] = 0
  while (trail.length > 0) {
    const here = trail[trail.length - 1]
    const x = here % width
    ways.length = 0
    if (x > 2 && cells[here - 2]) ways.push(-1)
    if (x < width - 3 && cells[here + 2]) ways.push(1)
    if (here > 3 * width && cells[here - 2 * width]) ways.push(-width)
    if (here < (height - 3) * width && cells[here + 2 * width]) ways.push(width)
    if (ways.length === 0) {
      trail.pop()
      continue
    }
    const step = ways[Math.floor(next() * ways.length)]
    cells[here + step] = cells[here + 2 * step] = 0
    trail.push(here + 2 * step)
  }
}
