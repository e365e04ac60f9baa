import * as Y from 'yjs'
import { KIND, type Id, type Struct, type Update } from './structs.ts'

/** How far one client's structs have got. */
interface Run {
  structs: Struct[]
  next: number
  /** The first clock that is neither in the document nor put in order yet. */
  clock: number
  /** `waiting` is for another client's struct. `stuck` rests on something that is nowhere. */
  state: 'ready' | 'waiting' | 'stuck'
}

export const referencesOf = ({ left, right, parent }: Struct): Id[] =>
  [left, right, parent].filter((id) => typeof id === 'object')

/**
 * The structs that the document lacks, each after all that it refers to, so that the list can be cut anywhere.
 * It returns false if some were left out, because they rest on something that neither the document nor the update has.
 */
export function* orderStructs(doc: Y.Doc, update: Update): Generator<Struct, boolean, void> {
  const runs = new Map<number, Run>()
  for (const [client, structs] of update.structs)
    runs.set(client, { structs, next: 0, clock: Y.getState(doc.store, client), state: 'ready' })
  const isMissing = ({ client, clock }: Id) =>
    clock >= (runs.get(client)?.clock ?? Y.getState(doc.store, client))

  let complete = true
  for (const first of runs.values()) {
    const stack = [{ run: first, until: Infinity }]
    for (let top; (top = stack.at(-1));) {
      const { run, until } = top
      const struct = run.state !== 'stuck' && run.clock <= until && nextNew(run)
      if (!struct) {
        stack.pop()
        continue
      }
      // What refers to its own future would wait for ever.
      if (referencesOf(struct).some(({ client, clock }) => client === struct.client && clock >= struct.clock))
        struct.fault = 'A struct refers to itself or to a later one'
      const missing = struct.fault ? undefined : referencesOf(struct).find(isMissing)
      const other = missing && runs.get(missing.client)
      const followsOn = struct.clock <= run.clock && struct.kind !== KIND.skip
      if (followsOn && !missing) {
        run.state = 'ready'
        run.clock = struct.clock + struct.length
        run.next++
        yield struct
      } else if (followsOn && other?.state === 'ready' && nextNew(other)) {
        run.state = 'waiting'
        stack.push({ run: other, until: missing!.clock })
      } else {
        run.state = 'stuck'
        complete = false
      }
    }
  }
  return complete
}

/** Passes over what the document has. An empty struct is never passed over, so that it is seen to be faulty. */
function nextNew(run: Run): Struct | undefined {
  for (let struct; (struct = run.structs[run.next]); run.next++)
    if (struct.clock + struct.length > run.clock || struct.clock === run.clock) return struct
  return undefined
}
