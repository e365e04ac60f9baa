import { contains } from '../level/rect.ts'
import { kinds } from '../records/kinds/kinds.ts'
import { mergeFields, type Path } from '../records/merge-fields.ts'
import { cellLayerIds, changedContent, eachDifference, isContent } from './difference.ts'
import { isTileGone } from './merge-tilesets.ts'
import type { Report } from './report.ts'
import { cellLayerOf, MAP, nameOf, type Item, type Items, type Sides, type State } from './state.ts'

/** Whether an item that the later state has is new there, or has other fields, cells or another parent. */
export function wasEdited(key: string, before: State, after: State): boolean {
  const [from, to] = [before.items.get(key), after.items.get(key)!]
  if (!from || from.parent !== to.parent || changedContent(from, to).length > 0) return true
  const layer = cellLayerOf(to)
  let painted = false
  if (layer) eachDifference(before.cells, after.cells, layer.id, after.bounds, () => (painted = true))
  return painted
}

/** Whether the other side's size leaves out cells that we have painted since. */
function cutsOurPaint({ ours, base, theirs: { bounds } }: Sides): boolean {
  let cut = false
  for (const id of bounds ? cellLayerIds(ours) : [])
    eachDifference(base.cells, ours.cells, id, ours.bounds, (x, y, value) => {
      cut ||= value !== 0 && !contains(bounds!, x, y)
    })
  return cut
}

const usesGoneTile = ({ fields }: Item, items: Items, { theirs }: Sides) =>
  'tile' in fields && isTileGone(fields.tile ?? 0, theirs.items, items)

const numberOf = ({ kind, fields }: Item) => ('number' in fields ? `${kind} ${fields.number}` : '')

function add(key: string, item: Item, items: Items, sides: Sides, report: Report): void {
  if (usesGoneTile(item, items, sides)) return report.add('tiles-conflict', { name: nameOf(item) })
  const isOrphan = !items.has(item.parent)
  if (isOrphan) report.add('delete-conflict', { name: nameOf(sides.theirs.items.get(item.parent) ?? item) })
  // A layer can do without its group. An object cannot do without its layer.
  if (isOrphan && item.kind === 'object') return
  items.set(key, isOrphan ? { ...item, parent: MAP } : item)
  report.changes++
}

function change(key: string, own: Item, items: Items, sides: Sides, report: Report): void {
  const [theirBase, theirs] = [sides.theirBase.items.get(key)!, sides.theirs.items.get(key)!]
  const wanted = changedContent(theirBase, theirs).map(([field]) => field)
  if (wanted.length === 0) return
  const name = nameOf(own)
  const keepsSize = wanted.includes('bounds') && cutsOurPaint(sides)
  const keepsTile = wanted.includes('tile') && usesGoneTile(theirs, items, sides)
  if (keepsSize) report.add('size-conflict')
  if (keepsTile) report.add('tiles-conflict', { name })
  const takes = (path: Path) =>
    isContent(path) && !(keepsSize && path[0] === 'bounds') && !(keepsTile && path[0] === 'tile')
  const fork = {
    base: (sides.base.items.get(key) ?? theirBase).fields,
    theirBase: theirBase.fields,
    theirs: theirs.fields,
  }
  const { fields, changes, conflicts } = mergeFields(own.kind, own.fields, fork, takes)
  // Two changes that are each valid may not be so together.
  const valid = kinds[own.kind].schema.safeParse(fields).data as Item['fields'] | undefined
  for (const path of valid ? conflicts : [...conflicts, ...changes])
    report.add('field-conflict', { name, field: path.join(' › ') })
  if (!valid || changes.length === 0) return
  items.set(key, { ...own, fields: valid })
  report.changes += changes.length
}

/** Takes the items that the other side added, and its changes to the fields of the rest. */
export function addAndChangeItems(items: Items, sides: Sides, report: Report): void {
  const ourNumbers = new Set(Array.from(items.values(), numberOf).filter(Boolean))
  /** The server gives a number to an item that has none. */
  const withFreeNumber = (item: Item): Item =>
    ourNumbers.has(numberOf(item))
      ? { ...item, fields: { ...item.fields, number: undefined } as Item['fields'] }
      : item

  for (const [key, item] of sides.theirs.items) {
    const own = items.get(key)
    const isNew = !sides.theirBase.items.has(key)
    if (own && !isNew) change(key, own, items, sides, report)
    else if (own)
      for (const path of changedContent(own, item))
        report.add('field-conflict', { name: nameOf(own), field: path.join(' › ') })
    else if (isNew) add(key, withFreeNumber(item), items, sides, report)
    else if (wasEdited(key, sides.theirBase, sides.theirs))
      report.add('delete-conflict', { name: nameOf(item) })
  }
}
