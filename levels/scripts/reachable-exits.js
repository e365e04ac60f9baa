export const kind = 'rule'
export const name = 'Every exit can be reached'

/** From the object of class "spawn", walks round tiles whose property `solid` is true to each of class "exit". */
export default function (map) {
  const { width, height } = map
  const objects = map.layers.flatMap((layer) => layer.objects)
  const spawn = objects.find((object) => object.class === 'spawn')
  const exits = objects.filter((object) => object.class === 'exit')
  if (exits.length === 0) return []
  if (!spawn) return [{ message: 'Place an object of class "spawn".' }]

  const [BLOCKED, REACHED] = [1, 2]
  const state = new Uint8Array(width * height)
  const solid = { 0: false }
  for (const { cells } of map.layers.filter((layer) => layer.type === 'tile')) {
    for (let i = 0; i < cells.length; i++) {
      if (solid[cells[i]] ?? (solid[cells[i]] = map.tileInfo(cells[i])?.properties.solid === true))
        state[i] = BLOCKED
    }
  }
  const indexOf = ({ x, y }) => (x < map.x || x >= map.x + width ? -1 : (y - map.y) * width + x - map.x)
  for (const seeds = [indexOf(spawn.cell)]; seeds.length > 0;) {
    let i = seeds.pop()
    if (state[i] !== 0) continue
    const start = i - (i % width)
    while (i > start && state[i - 1] === 0) i--
    for (let above = 1, below = 1; i < start + width && state[i] === 0; i++) {
      state[i] = REACHED
      if (above !== 0 && state[i - width] === 0) seeds.push(i - width)
      if (below !== 0 && state[i + width] === 0) seeds.push(i + width)
      above = state[i - width]
      below = state[i + width]
    }
  }
  return exits
    .filter((exit) => state[indexOf(exit.cell)] !== REACHED)
    .map((exit) => ({ message: 'This exit cannot be reached.', cells: [exit.cell] }))
}
