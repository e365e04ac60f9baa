import type * as z from 'zod/mini'
import type { Limit } from '../../level/limits.ts'
import type { Text } from '../../messages/message.ts'
import type { Shape } from '../shapes/shape.ts'

/**
 * Which fields refer to something else. A field holds `properties`, some of which name objects; a `tile`, as a cell
 * does; or the `tile id` of one of the record's own tiles. Or it holds an object or a list with such fields.
 */
export interface References {
  readonly [field: string]: 'properties' | 'tile' | 'tile id' | References
}

/** All that storing, merging, undoing, copying and renumbering need to know of one kind of record. */
export interface KindDescriptor {
  /** What messages call one. */
  noun: Text
  schema: z.ZodMiniType
  /** Which fields merge in smaller pieces. */
  shape: Shape
  references: References
  /** The field that names one among its kind. There is only one of a kind that has none. */
  namedBy?: string
  /** A field that every record of this kind has, and no record of another. */
  knownBy?: string
  /** The field that a level lists them under, in the map or in layers of the types given. */
  held?: { list: string; by: readonly string[] }
  /** They are listed in order of this numeric field, and not in an order that people give them. */
  sortedBy?: string
  /** The server gives each one an integer `number`, for games. */
  numbered?: boolean
  /** How many a level may have. */
  limit?: Limit
  /** For a kind that is numerous: fields with these values are not stored, and the records are read only on demand. */
  defaults?: object
}
