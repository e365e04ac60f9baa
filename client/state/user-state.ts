import { stampOf } from '../../shared/painting/stamp.ts'
import { State } from './state.ts'
import type { TerrainChoice } from './terrain-choice.ts'

/** The preferences that are on or off. */
export type Switch = {
  [Key in keyof UserState]: UserState[Key] extends boolean ? Key : never
}[keyof UserState]

/** What belongs to the person, and goes with them from map to map: what is in hand, and their preferences. */
export class UserState extends State<UserState> {
  tool = 'stamp'
  stamp = stampOf(1)
  /** What a value layer is painted with. */
  values = stampOf(1)
  /** While it is set, the painting tools paint terrain and not the stamp. */
  terrain: TerrainChoice | undefined
  filled = true
  random = false
  mirrorX = false
  mirrorY = false
  snap = false
  grid = true
  dim = false
  collisions = false
  labels = true
  animate = !matchMedia('(prefers-reduced-motion: reduce)').matches
}
