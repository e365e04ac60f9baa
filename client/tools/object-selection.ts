import type { Level } from '../../shared/level/level.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import type { Point } from '../../shared/level/rect.ts'
import { copiesOf } from '../../shared/records/references.ts'
import type { ToolContext } from '../state/contexts.ts'

export const onObjects = ({ layer }: ToolContext): boolean => layer?.type === 'object'

const found = new WeakMap<ReadonlySet<string>, { level: Level; objects: LevelObject[] }>()

/** Those that still exist. */
export function selectedObjects({ view: { objects: ids }, document }: ToolContext): LevelObject[] {
  const { level } = document
  if (found.get(ids)?.level !== level)
    found.set(ids, { level, objects: [...ids].flatMap((id) => document.findObject(id)?.object ?? []) })
  return found.get(ids)!.objects
}

export function selectObjects(map: ToolContext, ids: Iterable<string>): void {
  const objects = new Set(ids)
  map.view.set({ objects })
  map.people.set({ objects: [...objects].slice(0, 64) })
}

type Change = (fields: (object: LevelObject) => Partial<LevelObject>) => void

/**
 * Changes objects again and again during a drag. `fields` is given each object as the drag found it, and only what
 * differs from the last time is written, so what teammates change meanwhile stays.
 */
export function objectDrag({ document }: ToolContext, objects: readonly LevelObject[]): Change {
  const seen = [...objects]
  return (fields) =>
    document.history.step(() =>
      objects.forEach((object, i) => {
        const changed = fields(object)
        document.edit(seen[i]!, changed)
        seen[i] = { ...object, ...changed }
      }),
    )
}

export const updateObjects = (map: ToolContext, fields: Parameters<Change>[0]): void =>
  objectDrag(map, selectedObjects(map))(fields)

/** Moves the selection to a place in a layer, by default its top. It keeps its own order. */
export function restack({ document, view, layer: from }: ToolContext, layer: string, index?: number): void {
  const ids = from?.type === 'object' ? from.objects.map(({ id }) => id) : []
  document.moveObjects(
    ids.filter((id) => view.objects.has(id)),
    layer,
    index,
  )
}

/** Adds copies to the current layer, moved by some amount, and selects them. Links among them join the copies. */
export function addCopies(map: ToolContext, objects: readonly LevelObject[], by: Point): void {
  const copies = copiesOf('object', objects).copies.map((copy) => ({
    ...copy,
    x: copy.x + by.x,
    y: copy.y + by.y,
  }))
  map.document.history.step(() => copies.forEach((copy) => map.document.addObject(map.view.layer, copy)))
  selectObjects(
    map,
    copies.map(({ id }) => id),
  )
}
