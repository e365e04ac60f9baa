import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { causeOf, refuse } from '../messages.ts'

/** With its parents, one at a time: Node's `recursive` never returns where no folder can be made, as in /proc. */
export function makeFolder(path: string, mode?: number): void {
  if (dirname(path) !== path && !existsSync(dirname(path))) makeFolder(dirname(path))
  try {
    mkdirSync(path, { mode })
  } catch (error) {
    if (!existsSync(path)) throw refuse('cannot-write', { path, cause: causeOf(error) })
  }
}
