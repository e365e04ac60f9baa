import type { Level } from '../level/level.ts'
import type { Message } from '../messages/message.ts'
import type { Area } from '../painting/area.ts'

/** What to restore: some cells with the objects on them, in every layer; or one layer with all that it holds. */
export type Scope = { area: Area; layer?: undefined } | { layer: string; area?: undefined }

/** What each stage of a partial restore works from. */
export interface Restoring {
  now: Level
  version: Level
  /** Without one, all of each layer is restored. */
  area: Area | undefined
  /** The ids of the layers in the scope, of either level. */
  layers: ReadonlySet<string>
  /** Call it with a layer that would change. For a locked one it says no, and notes that. */
  mayChange(layer: string): boolean
  /** Each stage adds what it left out. */
  notes: Message[]
}
