import { enforce } from '../level/limits.ts'
import { ITEMS_A_STEP, type Steps } from './steps.ts'
import { KIND, type Range, type Struct, type Update } from './structs.ts'
import { UpdateReader } from './update-reader.ts'

/** The first byte of a struct. */
const INFO = { left: 0x80, right: 0x40, key: 0x20, kind: 0x1f }

/**
 * Reads an update's outline. It throws for bytes that are no update, and checks each count against its limit before
 * it reads what is counted. What was once stored is read with `limit` replaced.
 */
export function* readUpdate(bytes: Uint8Array, limit = enforce): Steps<Update> {
  const update: Update = { bytes, structs: new Map(), deletions: new Map(), items: 0 }
  const countItems = (count: number) => limit('updateItems', (update.items += count))
  const reader = new UpdateReader(bytes, countItems)
  let read = 0

  const writers = reader.number()
  limit('roomClients', writers)
  for (let i = 0; i < writers; i++) {
    const count = reader.number()
    countItems(count)
    const client = reader.number()
    const structs = listFor(update.structs, client)
    for (let clock = reader.number(); structs.length < count;) {
      const struct = readStruct(reader, client, clock)
      structs.push(struct)
      clock += struct.length
      if (clock > Number.MAX_SAFE_INTEGER / 2) throw new RangeError('A clock is too large')
      if (++read % ITEMS_A_STEP === 0) yield
    }
  }

  const deleters = reader.number()
  limit('roomClients', deleters)
  for (let i = 0, deleted = 0; i < deleters; i++) {
    const ranges = listFor(update.deletions, reader.number())
    const count = reader.number()
    limit('updateItems', (deleted += count))
    while (ranges.length < count) {
      ranges.push(readRange(reader, ranges.at(-1)))
      if (++read % ITEMS_A_STEP === 0) yield
    }
  }
  return update
}

function listFor<Entry>(lists: Map<number, Entry[]>, client: number): Entry[] {
  if (lists.has(client)) throw new RangeError('A client is listed twice')
  const list: Entry[] = []
  lists.set(client, list)
  return list
}

function readStruct(reader: UpdateReader, client: number, clock: number): Struct {
  const start = reader.position
  const info = reader.byte()
  const kind = info & INFO.kind
  const isItem = kind !== KIND.collected && kind !== KIND.skip
  const left = isItem && info & INFO.left ? reader.id() : undefined
  const right = isItem && info & INFO.right ? reader.id() : undefined
  const namesParent = isItem && !left && !right
  const parent = !namesParent ? undefined : reader.number() === 1 ? reader.text() : reader.id()
  const key = namesParent && info & INFO.key ? reader.text() : null
  // Every field is set here, so that all structs have one shape.
  const struct: Struct = {
    client,
    clock,
    kind,
    length: 0,
    start,
    end: start,
    left,
    right,
    parent,
    key,
    binary: undefined,
    fault: undefined,
    home: undefined,
  }
  struct.length = reader.content(struct)
  struct.end = reader.position
  if (struct.length === 0) struct.fault = 'A struct is empty'
  return struct
}

/** Ranges that overlapped would have Yjs walk the same structs again and again. */
function readRange(reader: UpdateReader, before: Range | undefined): Range {
  const range = { clock: reader.number(), length: reader.number() }
  if (before && range.clock < before.clock + before.length) throw new RangeError('Deletions are out of order')
  return range
}
