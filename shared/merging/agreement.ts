import { CellGrid, cellReader } from '../level/cells.ts'
import type { Level } from '../level/level.ts'
import type { Problem } from '../level/problem.ts'
import { Area } from '../painting/area.ts'
import { mergeFields, type Path } from '../records/merge-fields.ts'
import { changedContent, eachDifference, keysIn } from './difference.ts'
import { draftOf } from './merge-cells.ts'
import { inSameOrder, interleave } from './merge-tree.ts'
import { merge, mergeStates, type Fork, type Merged } from './merge.ts'
import { CellTally, distinct, Report } from './report.ts'
import {
  cellLayerOf,
  cellLayersIn,
  childrenOf,
  isOrdered,
  layerKey,
  MAP,
  mapIn,
  nameOf,
  stateOf,
  type Item,
  type Items,
  type State,
} from './state.ts'

/** A merge that holds whichever of some bases is the true one. */
export interface Agreement extends Merged {
  /** The differences that one base makes the file's change and another ours. In each, our side stayed. */
  doubts: Problem[]
}

/** Deeper steps may be positions in a list, which two comparisons do not name alike. */
const overlap = (a: Path, b: Path) => a[0] === b[0] && (a.length < 2 || b.length < 2 || a[1] === b[1])

function commonItem(own: Item, a: Item, b: Item): Item {
  const parent = a.parent === b.parent ? a.parent : own.parent
  const disputed = changedContent(a, b)
  if (disputed.length === 0) return { ...a, parent }
  const inB = new Set(changedContent(own, b).map((path) => path.join()))
  const takes = (path: Path) => inB.has(path.join()) && !disputed.some((other) => overlap(path, other))
  const fork = { base: own.fields, theirBase: own.fields, theirs: a.fields }
  return { ...own, parent, fields: mergeFields(own.kind, own.fields, fork, takes).fields }
}

function commonItems(ours: State, a: State, b: State): Items {
  const found: Items = new Map()
  for (const key of keysIn(ours, a)) {
    const [own, inA, inB] = [ours, a, b].map(({ items }) => items.get(key))
    if (own && (inA || inB)) found.set(key, commonItem(own, inA ?? own, inB ?? own))
    else if (inA && inB && inA.parent === inB.parent && changedContent(inA, inB).length === 0)
      found.set(key, inA)
  }
  const [own, inA, inB] = [childrenOf(ours.items), childrenOf(a.items), childrenOf(b.items)]
  const items: Items = new Map([...found].filter(([, item]) => !isOrdered(item)))
  const add = (parent: string, children: Map<string, string[]>) => {
    const [ourOrder = [], theirOrder = []] = [own.get(parent), inA.get(parent)]
    const order = inSameOrder(theirOrder, inB.get(parent))
      ? interleave(theirOrder, ourOrder)
      : interleave(ourOrder, theirOrder)
    for (const key of order.filter((one) => found.get(one)?.parent === parent)) {
      items.set(key, found.get(key)!)
      if (children.has(key)) add(key, children)
    }
  }
  add(MAP, childrenOf(found))
  // What has lost its way to the top is still wanted, and the merge finds it a place or leaves it where it is.
  return new Map([...items, ...found])
}

/** Ours with the changes that two merges of it both made. */
function commonChanges(ours: State, a: State, b: State): State {
  const items = commonItems(ours, a, b)
  const cells = new CellGrid()
  for (const { id } of cellLayersIn(items)) {
    const [first, second] = [a, b].map((state) => (state.items.has(layerKey(id)) ? state.cells : ours.cells))
    const [draft, own] = [draftOf(first!, id), cellReader(ours.cells, id)]
    eachDifference(first!, second!, id, null, (x, y) => draft.set(x, y, own(x, y)))
    cells.chunks.set(id, draft.chunks)
  }
  return { items, cells, bounds: mapIn(items).bounds }
}

function itemDoubts(agreed: State, result: State, report: Report): void {
  for (const key of keysIn(agreed, result)) {
    const [kept, other] = [agreed.items.get(key), result.items.get(key)]
    const name = nameOf((kept ?? other)!)
    if (!kept || !other) {
      // What is in a layer comes and goes with it.
      const [{ parent }, lacking] = kept ? [kept, result] : [other!, agreed]
      if (lacking.items.has(parent)) report.add(kept ? 'removed-doubt' : 'added-doubt', { name })
      continue
    }
    const fields = new Set(changedContent(kept, other).map((path) => path.slice(0, 2).join(' › ')))
    if (fields.size > 0) report.add('field-doubt', { name, field: [...fields].slice(0, 8).join(', ') })
    if (kept.parent !== other.parent) report.add('place-doubt', { name })
  }
  const others = childrenOf(result.items)
  for (const [parent, keys] of childrenOf(agreed.items))
    if (!inSameOrder(keys, others.get(parent)))
      report.add('order-doubt', { name: nameOf(agreed.items.get(parent)!) })
}

/** All that any of the results has otherwise than what was agreed. */
function doubtsAbout(agreed: State, results: State[]): Problem[] {
  const report = new Report()
  for (const [key, item] of agreed.items) {
    const { id, name } = cellLayerOf(item) ?? {}
    if (id === undefined) continue
    const [area, tally] = [new Area(), new CellTally()]
    for (const { cells, bounds } of results.filter(({ items }) => items.has(key))) {
      eachDifference(agreed.cells, cells, id, bounds, (x, y) => {
        if (!area.has(x, y)) tally.add(x, y)
        area.add(x, y)
      })
    }
    report.addCells('cell-doubt', name!, tally)
  }
  for (const result of results) itemDoubts(agreed, result, report)
  return distinct(report.problems)
}

/** Makes the changes that the other side made whichever of these forks is the true one. */
export function mergeAgreed(level: Level, forks: readonly Fork[]): Agreement {
  const merges = forks.map((fork) => merge(level, fork))
  if (merges.length === 1) return { ...merges[0]!, doubts: [] }
  const [ours, results] = [stateOf(level), merges.map((merged) => stateOf(merged.level))]
  const theirs = results.reduce((a, b) => commonChanges(ours, a, b))
  const agreed = mergeStates({ ours, base: ours, theirBase: ours, theirs })
  return {
    ...agreed,
    conflicts: distinct(merges.flatMap(({ conflicts }) => conflicts)),
    doubts: doubtsAbout(stateOf(agreed.level), results),
  }
}

/** With no base, nothing is certain. The fork's base is the map as it is now, and all its changes are doubts. */
export const mergeNothing = (level: Level, fork: Fork): Agreement => {
  const { level: replaced, changes, conflicts } = merge(level, fork)
  return {
    level,
    changes: 0,
    conflicts,
    doubts: changes ? doubtsAbout(stateOf(level), [stateOf(replaced)]) : [],
  }
}
