export const kind = 'action'
export const name = 'Random tank map'
export const params = {
  density: { type: 'float', label: 'Density', default: 0.45, min: 0, max: 1 },
  seed: { type: 'int', label: 'Seed', default: 1 },
}

const [BRICK, STEEL, GRASS, WATER, ICE, BASE] = [1, 2, 3, 4, 5, 9]

/** A mirrored map. Steel and water go only where both coordinates are odd, so they can cut nobody off. */
export default function (map, { density, seed }) {
  const [board] = map.layers
  const next = random(seed)
  board.cells.fill(0)
  for (let y = 1; y < 12; y++) {
    for (let x = 0; x <= 6; x++) {
      const choices = x % 2 && y % 2 ? [BRICK, STEEL, STEEL, WATER] : [BRICK, BRICK, BRICK, GRASS, ICE]
      const code = next() < density ? choices[Math.floor(next() * choices.length)] : 0
      board.set(x, y, code)
      board.set(12 - x, y, code)
    }
  }
  for (const x of [5, 6, 7]) for (const y of [11, 12]) board.set(x, y, BRICK)
  board.set(6, 12, BASE)
}
