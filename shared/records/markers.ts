import type { Text } from '../messages/message.ts'
import type { EditedRecord } from './edited-record.ts'
import { kinds } from './kinds/kinds.ts'
import { fieldOf, type LevelRecord } from './record.ts'
import { MARKED, MARKER } from './shapes/sequence.ts'
import { shapeAt } from './shapes/shape.ts'
import { branchAt, isFields, leavesOf, signature, treeOf, type Path, type Tree } from './shapes/tree.ts'

/*
 * A marker is the one leaf that says whether something is there: a record, or an entry of one of its lists.
 * Removing changes only the marker, so that what was removed can come back with everyone's work in it.
 */

/** The marker of a record. That of an entry is the last step of its path. */
export const DELETED: Path = ['deleted']

export const isRecordMarker = (path: Path): boolean => path.length === 1 && path[0] === DELETED[0]

/** Whether a path is in the thing that has this marker. */
export const holds = (marker: Path, path: Path): boolean =>
  marker.slice(0, -1).every((key, i) => key === path[i])

const storedAt = (record: EditedRecord, [field, ...rest]: Path): Tree | undefined =>
  branchAt(record.stored(String(field)), rest)

export const isThere = (record: EditedRecord, marker: Path): boolean =>
  isRecordMarker(marker) ? !record.now.deleted : storedAt(record, marker)?.leaf !== undefined

/** How other leaves name an entry, as a tile names its terrains. */
export const entryKeyJson = (marker: Path): string => JSON.stringify(marker.at(-2))

/** What a marker holds while its thing is there. */
export const thereJson = (marker: Path): string =>
  isRecordMarker(marker) ? 'false' : marker.at(-1) === MARKER ? MARKED : entryKeyJson(marker)

function entryValue(record: EditedRecord, marker: Path): unknown {
  const path = marker.slice(0, -1)
  const branches = [...(storedAt(record, path)?.branches ?? [])].filter(([key]) => key !== marker.at(-1))
  return shapeAt(kinds[record.now.kind].shape, path).join(treeOf(branches))
}

function leavesNaming(record: EditedRecord, marker: Path): string[] {
  if (marker.at(-1) !== MARKER) return []
  const key = entryKeyJson(marker)
  const leaves = [...leavesOf(storedAt(record, marker.slice(0, -3)))]
  return leaves.flatMap(([path, json]) => (json === key ? [JSON.stringify(path)] : [])).sort()
}

/** Only what differs from its creation, so that a later release's new defaults change nothing here. */
function editsOf({ created, now, editedFields }: EditedRecord): unknown[] {
  const valueIn = (record: LevelRecord, field: string) =>
    field === 'place' ? record.place.parent : fieldOf(record, field)
  return editedFields
    .filter((field) => field !== 'number' && field !== DELETED[0])
    .filter((field) => JSON.stringify(valueIn(created, field)) !== JSON.stringify(valueIn(now, field)))
    .map((field) => [field, valueIn(now, field)])
}

/** The work that people have put into a thing, whether it is there or not. What a layer holds is not included. */
export const workOn = (record: EditedRecord, marker: Path): string =>
  isRecordMarker(marker)
    ? JSON.stringify(editsOf(record))
    : signature([entryValue(record, marker), leavesNaming(record, marker)])

const PROPERTY: Text = { en: 'property', zh: '属性' }

/** By the field that lists them. */
const entryNouns: Partial<Record<string, Text>> = {
  tiles: { en: 'picture', zh: '图片' },
  wangSets: { en: 'terrain set', zh: '地形集' },
  terrains: { en: 'terrain', zh: '地形' },
  collision: { en: 'collision shape', zh: '碰撞形状' },
  animation: { en: 'animation frame', zh: '动画帧' },
  legend: { en: 'legend entry', zh: '图例项' },
}

/** What a sentence that starts with the thing calls it: The layer “Trees”. */
export function titleOf(record: EditedRecord, marker: Path): Text {
  const { kind, fields } = record.now
  const value = isRecordMarker(marker) ? fields : entryValue(record, marker)
  const noun = isRecordMarker(marker) ? kinds[kind].noun : (entryNouns[String(marker.at(-3))] ?? PROPERTY)
  const name = noun === PROPERTY && marker.at(-1) !== MARKER ? marker.at(-2) : isFields(value) && value.name
  if (typeof name !== 'string' || !name)
    return { en: `${/^[aeiou]/.test(noun.en) ? 'An' : 'A'} ${noun.en}`, zh: `一个${noun.zh}` }
  return { en: `The ${noun.en} “${name}”`, zh: `${noun.zh}“${name}”` }
}
