export const kind = 'action'
export const name = 'Cave'
export const params = {
  layer: { type: 'layer', label: 'Layer' },
  rock: { type: 'tile', label: 'Rock', default: 1 },
  density: { type: 'float', label: 'Density', default: 0.47, min: 0, max: 1 },
  smoothing: { type: 'int', label: 'Smoothing passes', default: 4, min: 0, max: 10 },
  seed: { type: 'int', label: 'Seed', default: 1 },
}

/** Scatters rock, then lets each cell follow the majority of the nine round it. The border stays solid. */
export default function (map, { layer, rock, density, smoothing, seed }) {
  const { width, height } = map
  const next = random(seed)
  let solid = new Uint8Array(width * height).fill(1)
  for (let y = 1; y < height - 1; y++) {
    for (let i = y * width + 1, end = i + width - 2; i < end; i++) solid[i] = next() < density ? 1 : 0
  }
  for (let pass = 0; pass < smoothing; pass++) {
    const from = solid
    solid = from.slice()
    for (let y = 1; y < height - 1; y++) {
      let left = 3
      let middle = from[(y - 1) * width + 1] + from[y * width + 1] + from[(y + 1) * width + 1]
      for (let i = y * width + 2, end = i + width - 2; i < end; i++) {
        const right = from[i - width] + from[i] + from[i + width]
        solid[i - 1] = left + middle + right > 4 ? 1 : 0
        left = middle
        middle = right
      }
    }
  }
  const { cells } = layer
  for (let i = 0; i < cells.length; i++) cells[i] = solid[i] * rock
  log('Rock, in percent:', Math.round((100 * solid.reduce((sum, cell) => sum + cell, 0)) / solid.length))
}
