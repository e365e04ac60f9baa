import { equalityDeep } from 'lib0/function'
import { cellOfObject } from '../drawing/object-cells.ts'
import { allLayers, findLayer, type ObjectLayer } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { LevelObject } from '../level/object.ts'
import type { Point } from '../level/rect.ts'
import { objectsNamedBy } from '../records/references.ts'
import { say } from './messages.ts'
import { putBack } from './put-back.ts'
import type { Restoring } from './scope.ts'

interface Placed {
  object: LevelObject
  layer: string
}

const objectsById = (level: Level): Map<string, Placed> =>
  new Map(
    allLayers(level).flatMap((layer) =>
      layer.type === 'object' ? layer.objects.map((object) => [object.id, { object, layer: layer.id }]) : [],
    ),
  )

type Owner = Pick<LevelObject, 'name' | 'class' | 'number' | 'properties'>

const nameOf = ({ name, class: kind, number }: Owner) => name || kind || `#${number ?? ''}`

/** An object that is off the map counts as on the nearest cell. */
function cellOf(level: Level, object: LevelObject): Point {
  const { x, y } = cellOfObject(level, object)
  const { bounds } = level
  const clamp = (value: number, first: number, count: number) =>
    Math.max(first, Math.min(first + count - 1, value))
  return bounds ? { x: clamp(x, bounds.x, bounds.width), y: clamp(y, bounds.y, bounds.height) } : { x, y }
}

function isInScope({ area, layers }: Restoring, level: Level, placed: Placed | undefined): boolean {
  if (!placed || !layers.has(placed.layer)) return false
  if (!area) return true
  const { x, y } = cellOf(level, placed.object)
  return area.has(x, y)
}

/** As JSON has it, and without the number, which a restore never changes. */
const contentOf = (placed: Placed | undefined): unknown =>
  placed && JSON.parse(JSON.stringify({ ...placed.object, number: undefined, layer: placed.layer }))

export interface RestoredObjects {
  /** The version's objects in the scope, with the layers that they are in. */
  restored: Placed[]
  /** What an object layer holds afterwards. */
  objectsOf: (layer: string) => LevelObject[]
}

/** An object that was in the scope then, or is now, becomes as it was. One that is newer than the version goes. */
export function restoreObjects(restoring: Restoring): RestoredObjects {
  const { now, version, area } = restoring
  const [present, past] = [objectsById(now), objectsById(version)]
  const taken = new Set<string>()
  for (const id of new Set([...present.keys(), ...past.keys()])) {
    const [from, to] = [present.get(id), past.get(id)]
    if (!isInScope(restoring, now, from) && !isInScope(restoring, version, to)) continue
    const same = equalityDeep(contentOf(from), contentOf(to))
    if (same || [from, to].every((placed) => !placed || restoring.mayChange(placed.layer))) taken.add(id)
  }
  keepWhatIsPointedAt(restoring, present, past, taken)

  const listIn = (level: Level, layer: string) =>
    (findLayer(level, layer) as ObjectLayer | undefined)?.objects ?? []
  // The order in a layer belongs to the whole layer, so an area leaves it alone.
  const keepsPlace = (id: string) => !!area && present.get(id)?.layer === past.get(id)?.layer
  const objectsOf = (layer: string) =>
    putBack(
      listIn(now, layer).flatMap((object) =>
        !taken.has(object.id) ? object : keepsPlace(object.id) ? past.get(object.id)!.object : [],
      ),
      listIn(version, layer),
      ({ id }) => taken.has(id) && !keepsPlace(id),
    )
  return { restored: [...taken].flatMap((id) => past.get(id) ?? []), objectsOf }
}

/** Spares each newer object that something which stays points at, and notes that. */
function keepWhatIsPointedAt(
  { now, notes, area, layers }: Restoring,
  present: Map<string, Placed>,
  past: Map<string, Placed>,
  taken: Set<string>,
): void {
  const staying = [
    now,
    ...allLayers(now).filter(({ id }) => area ?? !layers.has(id)),
    ...[...present.values()].flatMap(({ object }) => (taken.has(object.id) ? [] : object)),
  ]
  for (const { properties } of staying) {
    for (const id of objectsNamedBy(properties)) {
      if (past.has(id) || !taken.delete(id)) continue
      const { object } = present.get(id)!
      staying.push(object)
      notes.push(say('restore-target-kept', { name: nameOf(object) }))
    }
  }
}

/** Notes each reference, from something that was restored, to an object that is still deleted. */
export function noteDeletedTargets(
  { version, notes }: Restoring,
  result: Level,
  owners: readonly Owner[],
): void {
  const [past, left] = [objectsById(version), objectsById(result)]
  for (const owner of owners) {
    for (const id of new Set(objectsNamedBy(owner.properties))) {
      const target = !left.has(id) && past.get(id)?.object
      if (target) notes.push(say('restore-target-deleted', { name: nameOf(owner), target: nameOf(target) }))
    }
  }
}
