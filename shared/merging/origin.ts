import { cellReader, eachPainted } from '../level/cells.ts'
import { allLayers, cellLayers } from '../level/layer.ts'
import { tilesetAt, type Level } from '../level/level.ts'
import { cellLayerIds, changedContent, eachDifference, keysIn } from './difference.ts'
import { inSameOrder } from './merge-tree.ts'
import type { Fork } from './merge.ts'
import { childrenOf, stateOf, type Item } from './state.ts'

/*
 * What a file's content says about where it came from. Likeness is never a reason to take a base. It is only a
 * reason to distrust one, so at worst a person is asked.
 */

/** The names of the things in which two states of an item differ. */
function differencesOf(a: Item | undefined, b: Item | undefined): string[] {
  if (!a || !b) return a === b ? [] : ['presence']
  return [...changedContent(a, b).map((path) => path.join()), ...(a.parent === b.parent ? [] : ['parent'])]
}

/** Of the things in which two versions differ, how many a file has as the one has, as the other, and as neither. */
function sidesTaken(file: Level, one: Level, other: Level) {
  const [state, a, b] = [stateOf(file), stateOf(one), stateOf(other)]
  const count = { one: 0, other: 0, neither: 0 }
  const tally = (asOne: boolean, asOther: boolean) => count[asOne ? 'one' : asOther ? 'other' : 'neither']++
  for (const id of cellLayerIds(a, b)) {
    const [inFile, inOne] = [cellReader(state.cells, id), cellReader(a.cells, id)]
    eachDifference(a.cells, b.cells, id, file.bounds, (x, y, value) =>
      tally(inFile(x, y) === inOne(x, y), inFile(x, y) === value),
    )
  }
  for (const key of keysIn(a, b)) {
    const [inFile, inOne, inOther] = [state, a, b].map(({ items }) => items.get(key))
    const differences = differencesOf(inOne, inOther)
    if (differences.length === 0) continue
    const [fromOne, fromOther] = [
      new Set(differencesOf(inFile, inOne)),
      new Set(differencesOf(inFile, inOther)),
    ]
    for (const thing of differences) tally(!fromOne.has(thing), !fromOther.has(thing))
  }
  const [inFile, inOther] = [childrenOf(state.items), childrenOf(b.items)]
  for (const [parent, keys] of childrenOf(a.items)) {
    if (inSameOrder(keys, inOther.get(parent))) continue
    tally(inSameOrder(inFile.get(parent), keys), inSameOrder(inFile.get(parent), inOther.get(parent)))
  }
  return count
}

/**
 * Whether a file may have come from another version than the one recorded for it, as after `git checkout`. `file`
 * is the recorded version with the file's changes. If the recorded version `replaced` every earlier file in its
 * place, the file must side with the other version. If not, it is enough that nothing in it tells them apart.
 */
export function mayBeFrom(other: Level, file: Level, recorded: Level, replaced: boolean): boolean {
  const taken = sidesTaken(file, recorded, other)
  return taken.other > taken.one || (!replaced && taken.one === 0 && taken.neither > 0)
}

/** So few cells say nothing, even if they are most of a map. */
const FEW_CELLS = 32

function repaintsMost({ theirBase, theirs }: Fork): boolean {
  let [painted, repainted] = [0, 0]
  for (const { id } of cellLayers(theirBase)) {
    const inFile = cellReader(theirs.cells, id)
    eachPainted(theirBase, id, (x, y, value) => {
      painted++
      if (inFile(x, y) !== value) repainted++
    })
  }
  return repainted > Math.max(FEW_CELLS, painted / 2)
}

/** Whether a file looks like another map than its base. More is allowed to one that has the map's name or place. */
export function isAnotherMap(fork: Fork, isExpected: boolean): boolean {
  const { theirBase, theirs } = fork
  const gridOf = ({ orientation, tileWidth, tileHeight }: Level) =>
    `${orientation} ${tileWidth} ${tileHeight}`
  const sizeOf = ({ bounds }: Level) => `${bounds?.width} ${bounds?.height}`
  const names = new Map(allLayers(theirBase).map(({ id, name }) => [id, name]))
  const isKnown = ({ id, name }: { id: string; name: string }) =>
    names.size > 1 ? names.get(id) === name : names.has(id)
  const sharesLayer = names.size === 0 || allLayers(theirs).some(isKnown)
  const sharesTileset =
    theirBase.tilesets.length === 0 || theirs.tilesets.some(({ slot }) => tilesetAt(theirBase, slot))
  if (gridOf(theirBase) !== gridOf(theirs) || !sharesTileset || !sharesLayer) return true
  return !isExpected && (sizeOf(theirBase) !== sizeOf(theirs) || repaintsMost(fork))
}
