import { tilesetAt, type Level } from '../../shared/level/level.ts'
import { matchItems } from '../../shared/records/shapes/match.ts'

export interface TerrainChoice {
  slot: number
  set: string
  /** Its place in the set, from 1. It is 0 once the terrain has been deleted. */
  terrain: number
}

const terrainsOf = (level: Level, { slot, set }: TerrainChoice) =>
  tilesetAt(level, slot)?.wangSets.find(({ id }) => id === set)?.terrains

/** The same terrain after a change to the map, which may have added or removed some ahead of it. */
export function followTerrain(choice: TerrainChoice, before: Level, after: Level): TerrainChoice {
  const [old, now] = [terrainsOf(before, choice), terrainsOf(after, choice)]
  if (!old || !now || old === now) return choice
  const asJson = (terrains: typeof old) => terrains.map((terrain) => JSON.stringify(terrain))
  return { ...choice, terrain: matchItems(asJson(old), asJson(now)).indexOf(choice.terrain - 1) + 1 }
}
