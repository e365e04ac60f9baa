import * as Y from 'yjs'
import { KIND, rangeAt, type Home, type Id, type Struct, type Update } from './structs.ts'

// Yjs is pinned to one version, since this file follows the private links between its items.

const isSame = (a: Home, b: Home | undefined) => a.container === b?.container && a.key === b.key

/** Works out where each new struct will live, as Yjs will, and finds those that no Yjs document could have made. */
export class Homes {
  readonly newRoots = new Set<string>()

  constructor(
    private readonly doc: Y.Doc,
    private readonly update: Update,
  ) {}

  /** Sets the struct's `home`, or its `fault`. All that it refers to must be in the document, or settled. */
  settle(struct: Struct): void {
    const home = this.homeFor(struct)
    struct.fault ??= home && this.faultIn(home, struct)
    if (!struct.fault) struct.home = home
  }

  private homeFor({ left, right, parent, key }: Struct): Home | undefined {
    if (left && right) return this.homeAt(right) && this.homeAt(left)
    const neighbour = left ?? right
    if (neighbour) return this.homeAt(neighbour)
    if (typeof parent === 'object') return this.homeInside(parent, key)
    if (parent === undefined) return undefined
    const root = this.doc.share.get(parent)
    if (!root) this.newRoots.add(parent)
    return { container: root ?? parent, key, depth: 0 }
  }

  private faultIn(home: Home, struct: Struct): string | undefined {
    const { client, clock, right } = struct
    if (right && home.key !== null) return 'A value is put ahead of an earlier one'
    if (right && !isSame(home, this.homeAt(right))) return 'The neighbours of a struct are in different lists'
    const known = Y.getState(this.doc.store, client)
    if (clock < known && !isSame(home, this.homeAt({ client, clock: known - 1 })))
      return 'A struct differs from the part of it that is already here'
    if (home.key !== null && !this.holdsOneValue(struct)) return 'A key has several values'
    return undefined
  }

  /** Values that were set in a row may be one struct, but then all but the last are deleted. */
  private holdsOneValue({ client, clock, length, kind }: Struct): boolean {
    if (length === 1 || kind === KIND.deleted) return true
    const deleted = rangeAt(this.update.deletions.get(client) ?? [], clock)
    return !!deleted && deleted.clock + deleted.length >= clock + length - 1
  }

  private homeAt(id: Id): Home | undefined {
    const found = this.find(id)
    if (found instanceof Y.Item)
      return { container: found.parent, key: found.parentSub, depth: depthOf(found) }
    return found instanceof Y.GC ? undefined : found.home
  }

  private homeInside(id: Id, key: string | null): Home | undefined {
    const found = this.find(id)
    if (found instanceof Y.GC) return undefined
    if (!(found instanceof Y.Item))
      return found.kind === KIND.type && found.home
        ? { container: found, key, depth: found.home.depth + 1 }
        : undefined
    const { content } = found
    return content instanceof Y.ContentType
      ? { container: content.type, key, depth: depthOf(found) + 1 }
      : undefined
  }

  private find({ client, clock }: Id): Y.Item | Y.GC | Struct {
    const { store } = this.doc
    if (clock < Y.getState(store, client)) return Y.getItem(store, Y.createID(client, clock))
    return rangeAt(this.update.structs.get(client)!, clock)!
  }
}

function depthOf({ parent }: Y.Item): number {
  return parent instanceof Y.AbstractType && parent._item ? 1 + depthOf(parent._item) : 0
}
