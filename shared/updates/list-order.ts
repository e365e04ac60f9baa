import { setIfUndefined } from 'lib0/map'
import * as Y from 'yjs'
import type { Struct } from './structs.ts'

/**
 * Replicas agree on a list's order only if each item's two neighbours were really once next to each other. Whether
 * they can have been depends on their places, so it is known only once the item is in the document.
 */
export class ListOrder {
  private readonly expected: Y.ID[] = []
  private verified = 0

  constructor(private readonly store: Y.Doc['store']) {}

  /** Call it for each new struct, in order, before any is applied. */
  expect({ client, clock, home }: Struct): void {
    if (home?.key === null)
      this.expected.push(Y.createID(client, Math.max(clock, Y.getState(this.store, client))))
  }

  /** Checks those that have been applied since the last call, and throws for one whose neighbours are impossible. */
  verify(): void {
    const lists = new Map<Y.Item['parent'], Map<Y.Item, number>>()
    for (let id; (id = this.expected[this.verified]); this.verified++) {
      if (id.clock >= Y.getState(this.store, id.client)) return
      const item = Y.getItem(this.store, id)
      if (!(item instanceof Y.Item)) continue
      const [left, right] = [this.leftOf(id), item.rightOrigin]
      const [afterLeft, beforeRight] = [left && this.rightOf(left), right && this.leftOf(right)]
      // Nearly always, one of the neighbours was itself put next to the other.
      if (
        (left && Y.compareIDs(afterLeft, right)) ||
        (right && Y.compareIDs(beforeRight, left)) ||
        (!left && !right)
      )
        continue
      const starts = setIfUndefined(lists, item.parent, () => startsOf(item))
      const place = (of: Y.ID | null, end: number) => {
        const holder = of && Y.getItem(this.store, of)
        return holder ? starts.get(holder)! + of.clock - holder.id.clock : end
      }
      const [from, to] = [place(left, -Infinity), place(right, Infinity)]
      if (!(from < to && place(beforeRight, -Infinity) <= from && place(afterLeft, Infinity) >= to))
        throw new RangeError('The neighbours of a struct were never next to each other')
    }
  }

  /** The left neighbour that one clock had when it was made. */
  private leftOf(id: Y.ID): Y.ID | null {
    const item = Y.getItem(this.store, id)
    return item.id.clock === id.clock ? item.origin : Y.createID(id.client, id.clock - 1)
  }

  private rightOf(id: Y.ID): Y.ID | null {
    return Y.getItem(this.store, id).rightOrigin
  }
}

/** Where each item of one list starts, with deleted ones counted. */
function startsOf(member: Y.Item): Map<Y.Item, number> {
  let first = member
  while (first.left) first = first.left
  const starts = new Map<Y.Item, number>()
  let start = 0
  for (let item: Y.Item | null = first; item; item = item.right) {
    starts.set(item, start)
    start += item.length
  }
  return starts
}
