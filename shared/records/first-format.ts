import { REMOVED, type Leaf } from './shapes/leaf-changes.ts'
import { kinds, type Kind } from './kinds/kinds.ts'
import { whole } from './shapes/shape.ts'
import { branchAt, type Path, type Tree } from './shapes/tree.ts'

/** A leaf as a document holds it, with the format that it was written in. */
export interface StoredLeaf extends Leaf {
  format: 1 | 2
}

/** The oldest document format that reads a leaf at this stored path as it is meant. */
export const formatNeeded = (kind: Kind, [field, ...rest]: Path): 1 | 2 =>
  (field === 'properties' ? rest.length <= 1 : kinds[kind].shape.branch(field ?? '') === whole) ? 1 : 2

/** The tile, of a tileset or of a terrain set, that a leaf is in. */
function tileAround(path: Path): Path | undefined {
  const list = path[0] === 'wangSets' ? 2 : 0
  return path[list] === 'tiles' && path.length > list + 2 ? path.slice(0, list + 2) : undefined
}

/**
 * One field's leaves in the order to lay them over it as it was `created`. Format 1 showed a tile only while it had
 * its `id`, so what it left behind in a tile without one stays unseen.
 */
export function inReadingOrder(
  leaves: readonly StoredLeaf[],
  created: Tree | undefined,
): readonly StoredLeaf[] {
  const ids = new Map<string, boolean>()
  for (const { format, path, json } of leaves)
    if (format === 1 && path.at(-1) === 'id') ids.set(JSON.stringify(path.slice(0, -1)), json !== REMOVED)
  return leaves
    .map((leaf) => {
      const tile = leaf.format === 1 && tileAround(leaf.path)
      const isSeen =
        !tile || (ids.get(JSON.stringify(tile)) ?? branchAt(created, tile.slice(1)) !== undefined)
      return isSeen ? leaf : { ...leaf, path: tile, json: REMOVED }
    })
    .sort((a, b) => a.format - b.format || a.path.length - b.path.length)
}
