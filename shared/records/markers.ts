import type { Text } from '../messages/message.ts'
import type { EditedPart } from './edited-part.ts'
import { kinds } from './kinds.ts'
import { fieldOf, type Part } from './part.ts'
import { MARKED, MARKER } from './sequence.ts'
import { shapeAt } from './shape.ts'
import { branchAt, isFields, leavesOf, signature, treeOf, type Path, type Tree } from './tree.ts'

/*
 * A marker is the one leaf that says whether something is there: a part, or an entry of one of its lists.
 * Removing changes only the marker, so that what was removed can come back with everyone's work in it.
 */

/** The marker of a part. That of an entry is the last step of its path. */
export const DELETED: Path = ['deleted']

export const isPartMarker = (path: Path): boolean => path.length === 1 && path[0] === DELETED[0]

const storedAt = (part: EditedPart, [field, ...rest]: Path): Tree | undefined =>
  branchAt(part.stored(String(field)), rest)

export const isThere = (part: EditedPart, marker: Path): boolean =>
  isPartMarker(marker) ? !part.now.deleted : storedAt(part, marker)?.leaf !== undefined

/** How other leaves name an entry, as a tile names its terrains. */
export const entryKeyJson = (marker: Path): string => JSON.stringify(marker.at(-2))

/** What a marker holds while its thing is there. */
export const thereJson = (marker: Path): string =>
  isPartMarker(marker) ? 'false' : marker.at(-1) === MARKER ? MARKED : entryKeyJson(marker)

function entryValue(part: EditedPart, marker: Path): unknown {
  const path = marker.slice(0, -1)
  const branches = [...(storedAt(part, path)?.branches ?? [])].filter(([key]) => key !== marker.at(-1))
  return shapeAt(kinds[part.now.kind].shape, path).join(treeOf(branches))
}

function leavesNaming(part: EditedPart, marker: Path): string[] {
  if (marker.at(-1) !== MARKER) return []
  const key = entryKeyJson(marker)
  const leaves = [...leavesOf(storedAt(part, marker.slice(0, -3)))]
  return leaves.flatMap(([path, json]) => (json === key ? [JSON.stringify(path)] : [])).sort()
}

/** Only what differs from its creation, so that a later release's new defaults change nothing here. */
function editsOf({ created, now, editedFields }: EditedPart): unknown[] {
  const valueIn = (part: Part, field: string) =>
    field === 'place' ? part.place.parent : fieldOf(part, field)
  return editedFields
    .filter((field) => field !== 'number' && field !== DELETED[0])
    .filter((field) => JSON.stringify(valueIn(created, field)) !== JSON.stringify(valueIn(now, field)))
    .map((field) => [field, valueIn(now, field)])
}

/** The work that people have put into a thing, whether it is there or not. What a layer holds is not included. */
export const workOn = (part: EditedPart, marker: Path): string =>
  isPartMarker(marker)
    ? JSON.stringify(editsOf(part))
    : signature([entryValue(part, marker), leavesNaming(part, marker)])

const PROPERTY: Text = { en: 'property', zh: '属性' }

/** By kind, or by the field that lists them. */
const nouns: Partial<Record<string, Text>> = {
  tileset: { en: 'tileset', zh: '图块集' },
  layer: { en: 'layer', zh: '图层' },
  object: { en: 'object', zh: '对象' },
  tiles: { en: 'picture', zh: '图片' },
  wangSets: { en: 'terrain set', zh: '地形集' },
  terrains: { en: 'terrain', zh: '地形' },
  collision: { en: 'collision shape', zh: '碰撞形状' },
  animation: { en: 'animation frame', zh: '动画帧' },
  legend: { en: 'legend entry', zh: '图例项' },
}

/** What a sentence that starts with the thing calls it: The layer “Trees”. */
export function titleOf(part: EditedPart, marker: Path): Text {
  const { kind, fields } = part.now
  const value = isPartMarker(marker) ? fields : entryValue(part, marker)
  const noun = nouns[isPartMarker(marker) ? kind : String(marker.at(-3))] ?? PROPERTY
  const name = noun === PROPERTY && marker.at(-1) !== MARKER ? marker.at(-2) : isFields(value) && value.name
  if (typeof name !== 'string' || !name)
    return { en: `${/^[aeiou]/.test(noun.en) ? 'An' : 'A'} ${noun.en}`, zh: `一个${noun.zh}` }
  return { en: `The ${noun.en} “${name}”`, zh: `${noun.zh}“${name}”` }
}
