import * as Y from 'yjs'
import { enforce, limits } from '../level/limits.ts'
import { Homes } from './homes.ts'
import { ListOrder } from './list-order.ts'
import { orderStructs } from './order-structs.ts'
import { readUpdate } from './read-update.ts'
import { ITEMS_A_STEP, type Steps } from './steps.ts'
import type { Struct, Update } from './structs.ts'
import { deletionSlices, structSlices } from './write-update.ts'

/**
 * What one kind of document asks of its content. It is called once for an update, and what it returns is called with
 * each new struct. That throws to refuse the update, and returns how many items the struct holds beyond itself.
 */
export type ContentRule = () => (struct: Struct) => number

export interface Admitted {
  /** Apply these in order, with no other client's update between them. An ordinary edit is one. */
  slices: Iterable<Uint8Array>
  /** False if a part was left out, as it rests on something that the document lacks. Its sender must sync again. */
  complete: boolean
  addedBytes: number
  /** Call it after each slice. If it throws, the document must be thrown away, and the slice neither stored nor sent. */
  verify(): void
}

/**
 * Decides whether a client's update may be applied to the document as it is now, and changes nothing.
 * It throws a `UserError` for one that is past a limit, and another error for one that is malformed.
 */
export function* admitUpdate(doc: Y.Doc, bytes: Uint8Array, rule: ContentRule): Steps<Admitted> {
  const update = yield* readUpdate(bytes)
  const homes = new Homes(doc, update)
  const checkContent = rule()
  const rivals = update.items > limits.rivalItems ? new Map<string, number>() : undefined
  const listOrder = new ListOrder(doc.store)
  const verify = () => listOrder.verify()
  const added: Struct[] = []
  let addedBytes = 0

  const order = orderStructs(doc, update)
  let next = order.next()
  for (; !next.done; next = order.next()) {
    const struct = next.value
    if (!struct.fault) homes.settle(struct)
    if (struct.fault) throw new RangeError(struct.fault)
    if (struct.client === doc.clientID) throw new RangeError("An update writes under the server's name")
    enforce('nesting', struct.home?.depth ?? 0)
    if (rivals) countRival(rivals, struct)
    enforce('updateItems', (update.items += checkContent(struct)))
    listOrder.expect(struct)
    addedBytes += struct.end - struct.start
    if (added.push(struct) % ITEMS_A_STEP === 0) yield
  }
  if (homes.newRoots.size) enforce('roomRoots', doc.share.size + homes.newRoots.size)
  if (added.length) enforceRoomSize(doc, update, added)

  // Deletions wait for a complete update, since what replaces them may be in the part that is left out.
  if (!next.value) return { slices: structSlices(update, added), complete: false, addedBytes, verify }
  const { ranges, complete } = checkDeletions(doc, update)
  const isOrdinary =
    complete && added.length === structCount(update.structs) && update.items + ranges <= ITEMS_A_STEP
  return { slices: isOrdinary ? [bytes] : slicesOf(update, added), complete, addedBytes, verify }
}

function* slicesOf(update: Update, added: Struct[]): Generator<Uint8Array> {
  yield* structSlices(update, added)
  yield* deletionSlices(update)
}

/** Yjs compares each struct with all others that were put in the same gap. Real ones come from different people. */
function countRival(
  rivals: Map<string, number>,
  { client, clock, left, right, parent, key, home }: Struct,
): void {
  const followsItsOwn = left?.client === client && left.clock === clock - 1
  if (followsItsOwn || !home) return
  const gap = left
    ? `${left.client} ${left.clock} ${right?.client} ${right?.clock}`
    : JSON.stringify([right, parent, key])
  const count = (rivals.get(gap) ?? 0) + 1
  enforce('rivalItems', count > limits.rivalItems ? Infinity : count)
  rivals.set(gap, count)
}

function structCount(structs: Map<number, unknown[]>): number {
  let count = 0
  for (const { length } of structs.values()) count += length
  return count
}

function enforceRoomSize({ store }: Y.Doc, update: Update, added: Struct[]): void {
  enforce('roomItems', structCount(store.clients) + added.length)
  let newClients = 0
  for (const client of update.structs.keys()) if (!store.clients.has(client)) newClients++
  if (newClients) enforce('roomClients', store.clients.size + newClients)
}

/** Counts the deletions, and cuts off any that reach past what the document will hold, which Yjs would keep aside. */
function checkDeletions(
  { store }: Y.Doc,
  { structs, deletions }: Update,
): { ranges: number; complete: boolean } {
  let complete = true
  for (const [client, ranges] of deletions) {
    const last = structs.get(client)?.at(-1)
    const end = Math.max(Y.getState(store, client), last ? last.clock + last.length : 0)
    for (const range of ranges) {
      if (range.length === 0) throw new RangeError('A deletion is empty')
      if (range.clock + range.length <= end) continue
      range.length = Math.max(0, end - range.clock)
      complete = false
    }
  }
  return { ranges: structCount(deletions), complete }
}
