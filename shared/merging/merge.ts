import type { LevelRecord } from '../records/record.ts'
import { CellGrid, cellReader, chunkKeyAt, indexInChunk } from '../level/cells.ts'
import { cellLayers, layerFieldsSchema, type Layer } from '../level/layer.ts'
import { mapFieldsSchema, type Level } from '../level/level.ts'
import { objectSchema } from '../level/object.ts'
import type { Problem } from '../level/problem.ts'
import type { Point } from '../level/rect.ts'
import { tilesetSchema } from '../level/tileset.ts'
import { messages } from '../messages/message.ts'
import { mergeFields } from '../records/merge-fields.ts'
import { changedContent, eachDifference, isContent, partsOf } from './difference.ts'

const { say } = messages({
  'cell-conflict': {
    en: 'Both sides changed cells of layer "{name}": {count}, the first at ({x}, {y}).',
    zh: '双方都修改了图层“{name}”的格子：共 {count} 个，第一个在 ({x}, {y})。',
  },
  'field-conflict': { en: 'Both sides changed {field} of "{name}".', zh: '双方都修改了“{name}”的 {field}。' },
  'delete-conflict': {
    en: 'One side deleted "{name}", and the other changed it.',
    zh: '一方删除了“{name}”，而另一方修改了它。',
  },
})

/** Two levels that went their own ways from one. */
export interface Fork {
  base: Level
  /** The base as the other side saw it, without whatever its format could not carry. */
  seen: Level
  theirs: Level
}

export interface Merged {
  level: Level
  /** How many cells and parts the other side changed. */
  changes: number
  /** In each, our side stayed. */
  conflicts: Problem[]
}

const nameOf = ({ fields, id }: LevelRecord) => fields.name || ('number' in fields ? `#${fields.number}` : id)

/** The first list's order, with each item that only the second has after the one that it follows there. */
function interleave(first: string[], second: string[]): string[] {
  const known = new Set(first)
  const after = new Map<string, string[]>([['', []]])
  let previous = ''
  for (const key of second) {
    if (known.has(key)) after.set((previous = key), [])
    else after.get(previous)!.push(key)
  }
  return [...after.get('')!, ...first.flatMap((key) => [key, ...(after.get(key) ?? [])])]
}

/** Makes the other side's changes to ours, by cell, part and property. Parts must have the same ids in all four. */
export function merge(ours: Level, fork: Fork): Merged {
  const [mine, base, seen, theirs] = [
    partsOf(ours),
    partsOf(fork.base),
    partsOf(fork.seen),
    partsOf(fork.theirs),
  ]
  const conflicts: Problem[] = []
  const conflict = (
    code: Parameters<typeof say>[0],
    params: Parameters<typeof say>[1],
    cells: Point[] = [],
  ) => conflicts.push({ ...say(code, params), severity: 'warning', cells })
  let changes = 0

  const edited = (before: Level, after: Level, from: LevelRecord | undefined, to: LevelRecord): boolean => {
    let found = !from || changedContent(from, to).length > 0
    if (to.kind === 'layer')
      eachDifference(before.cells, after.cells, to.id, after.bounds, () => (found = true))
    return found
  }
  const merged = new Map(mine)
  const numbers = new Set(
    [...mine.values()].map(({ kind, fields }) => `${kind} ${'number' in fields && fields.number}`),
  )
  for (const [key, part] of theirs) {
    const [before, own] = [seen.get(key), mine.get(key)]
    if (!before && !own) {
      const taken = 'number' in part.fields && numbers.has(`${part.kind} ${part.fields.number}`)
      merged.set(
        key,
        taken ? { ...part, fields: { ...part.fields, number: undefined } as LevelRecord['fields'] } : part,
      )
      changes++
    } else if (!own) {
      if (edited(fork.seen, fork.theirs, before, part)) conflict('delete-conflict', { name: nameOf(part) })
    } else if (before) {
      const changed = changedContent(before, part)
      const moved = part.place.parent !== before.place.parent
      if (changed.length === 0 && !moved) continue
      const sides = { base: (base.get(key) ?? before).fields, seen: before.fields, theirs: part.fields }
      const result = mergeFields(own.kind, own.fields, sides, isContent)
      for (const path of result.conflicts)
        conflict('field-conflict', { name: nameOf(own), field: path.join(' › ') })
      changes += result.changes.length
      changes += Number(moved && part.place.parent !== own.place.parent)
      merged.set(key, {
        ...own,
        fields: result.fields,
        place: moved ? part.place : own.place,
      })
    }
  }
  for (const [key, own] of [...mine].reverse()) {
    if (!seen.has(key) || theirs.has(key)) continue
    const holds = own.kind === 'layer' && [...merged.values()].some(({ place }) => place.parent === own.id)
    if (holds || edited(fork.base, ours, base.get(key), own))
      conflict('delete-conflict', { name: nameOf(own) })
    else changes += Number(merged.delete(key))
  }

  const common = (parts: Map<string, LevelRecord>) =>
    [...parts.keys()].filter((key) => seen.has(key) && theirs.has(key) && mine.has(key)).join()
  const reordered = common(seen) !== common(theirs)
  changes += Number(reordered && common(mine) !== common(theirs))
  const [first, second] = reordered ? [theirs, mine] : [mine, theirs]
  const children = new Map<string, LevelRecord[]>()
  for (const key of interleave([...first.keys()], [...second.keys()])) {
    const part = merged.get(key)
    if (!part) continue
    const orphan = part.kind === 'object' && !merged.has(`layer:${part.place.parent}`)
    if (orphan)
      conflict('delete-conflict', { name: nameOf(theirs.get(`layer:${part.place.parent}`) ?? part) })
    const holder = `${part.kind}:${merged.has(`layer:${part.place.parent}`) ? part.place.parent : ''}`
    if (!children.has(holder)) children.set(holder, [])
    children.get(holder)!.push(part)
  }
  const fieldsIn = (holder: string) => (children.get(holder) ?? []).map(({ fields }) => fields)
  const layersIn = (parent: string): Layer[] =>
    fieldsIn(`layer:${parent}`).map((raw) => {
      const fields = layerFieldsSchema.parse(raw)
      if (fields.type === 'group') return { ...fields, layers: layersIn(fields.id) }
      return fields.type === 'object'
        ? { ...fields, objects: fieldsIn(`object:${fields.id}`).map((one) => objectSchema.parse(one)) }
        : fields
    })

  const layers = layersIn('')
  const cells = CellGrid.copyOf(
    ours.cells,
    cellLayers({ layers }).map(({ id }) => id),
  )
  for (const { id, name } of cellLayers({ layers })) {
    if (!theirs.has(`layer:${id}`)) continue
    const [original, own] = [cellReader(fork.base.cells, id), cellReader(ours.cells, id)]
    const clashes: Point[] = []
    eachDifference(fork.seen.cells, fork.theirs.cells, id, fork.theirs.bounds, (x, y, value) => {
      if (own(x, y) === value) return
      if (own(x, y) !== original(x, y)) return void clashes.push({ x, y })
      const chunk = cells.chunk(id, chunkKeyAt(x, y))
      if (chunk) chunk[indexInChunk(x, y)] = value
      else cells.set(id, x, y, value)
      changes++
    })
    if (clashes[0])
      conflict('cell-conflict', { name, count: clashes.length, ...clashes[0] }, clashes.slice(0, 500))
  }
  const tilesets = fieldsIn('tileset:')
    .map((one) => tilesetSchema.parse(one))
    .sort((a, b) => a.slot - b.slot)
  return {
    level: { ...mapFieldsSchema.parse(fieldsIn('map:')[0]), tilesets, layers, cells },
    changes,
    conflicts,
  }
}
