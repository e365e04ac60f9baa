import { equalityDeep } from 'lib0/function'
import type { Level } from '../level/level.ts'
import { kinds } from './kinds/kinds.ts'
import type { LevelBuilder, RecordSource } from './level-builder.ts'
import { recordsOfLevel } from './level-records.ts'
import type { PlaceFinder } from './places.ts'
import { fieldOf, nameOf, type LevelRecord } from './record.ts'

/** A record keeps its integer id for good. */
function withNumberOf(now: LevelRecord | undefined, record: LevelRecord): LevelRecord {
  const number = now && kinds[now.kind].numbered ? fieldOf(now, 'number') : undefined
  return number === undefined
    ? record
    : { ...record, fields: { ...record.fields, number } as LevelRecord['fields'] }
}

/** The records to put, in order, for a document's level to become another. They are matched by id. */
export function recordsToReach(level: Level, records: RecordSource, builder: LevelBuilder): LevelRecord[] {
  const find: PlaceFinder = (kind, id) => records.get(kind, id)?.place
  const wanted = [...recordsOfLevel(level, find)]
  const names = new Set(wanted.map(nameOf))
  // A layer that comes back brings whatever was in it when it was deleted.
  const present = [
    ...recordsOfLevel(builder.level, find),
    ...wanted.flatMap((record) => builder.heldBy(record)),
  ]
  const unwanted = new Map(
    present.filter((record) => !names.has(nameOf(record))).map((record) => [nameOf(record), record]),
  )
  const deletions = [...unwanted.values()].flatMap(({ kind, id }) => {
    const now = records.get(kind, id)
    return now ? [{ ...now, deleted: true }] : []
  })
  const changes = wanted.flatMap((record) => {
    const now = records.get(record.kind, record.id)
    const next = withNumberOf(now, record)
    return equalityDeep(now, next) ? [] : [next]
  })
  return [...deletions, ...changes]
}
