import { CHUNK_CELLS, storedCells } from '../level/cells.ts'
import { allLayers, cellLayers } from '../level/layer.ts'
import { nestingOf, type Level } from '../level/level.ts'
import { limits, pastLimit, type Limit } from '../level/limits.ts'
import type { Problem } from '../level/problem.ts'
import { messages } from '../messages/message.ts'

const { say } = messages({
  'past-limit': {
    en: 'Edits made apart took the map past a limit. Remove some to make it valid again.',
    zh: '各自进行的修改合在一起后超出了上限，请删去一些，地图才会恢复有效。',
  },
})

/** As a file would hold them: chunks that were erased take no room. They are read only if that could matter. */
function cellsInFile(level: Level): number {
  const { cells } = level
  const layers = cellLayers(level)
  const stored = storedCells(cells, layers)
  if (stored <= limits.cells) return stored
  const painted = (id: string) => [...cells.keys(id)].filter((key) => cells.chunk(id, key)?.some(Boolean))
  return layers.reduce((sum, { id }) => sum + painted(id).length * CHUNK_CELLS, 0)
}

/** Each person's edits keep within the limits, but edits that crossed can add up to a map that no file may hold. */
export function passedLimits(level: Level): Problem[] {
  const layers = allLayers(level)
  const amounts: [Limit, number][] = [
    ['layers', layers.length],
    ['nesting', nestingOf(level.layers)],
    ['objects', layers.reduce((sum, layer) => sum + (layer.type === 'object' ? layer.objects.length : 0), 0)],
    ['cells', cellsInFile(level)],
  ]
  return amounts
    .filter(([limit, amount]) => amount > limits[limit])
    .map(([limit, amount]) => {
      const { code, text: cause } = pastLimit(limit, amount).detail
      const { text } = say('past-limit')
      return {
        code,
        text: { en: `${cause.en} ${text.en}`, zh: cause.zh + text.zh },
        severity: 'error',
        cells: [],
      }
    })
}
