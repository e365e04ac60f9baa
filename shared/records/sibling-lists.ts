import { setIfUndefined } from 'lib0/map'
import { countLeading } from '../search.ts'
import { kinds } from './kinds/kinds.ts'
import { fieldOf, type LevelRecord } from './record.ts'

function comesBefore(a: LevelRecord, b: LevelRecord): boolean {
  const { sortedBy } = kinds[a.kind]
  if (sortedBy) return Number(fieldOf(a, sortedBy)) < Number(fieldOf(b, sortedBy))
  return a.place.order === b.place.order ? a.id < b.id : a.place.order < b.place.order
}

export const byOrder = (a: LevelRecord, b: LevelRecord): number => (comesBefore(a, b) ? -1 : 1)

const placeAmong = (siblings: LevelRecord[], record: LevelRecord): number =>
  countLeading(siblings, (other) => comesBefore(other, record))

/** The records that have left one list, and those that have joined it, since it was last put in order. */
interface Moves {
  gone: Set<LevelRecord>
  come: Set<LevelRecord>
}

/** Up to this many moves, shifting a list for each is quicker than sorting it. */
const FEW_MOVES = 32

function rearranged(siblings: LevelRecord[], { gone, come }: Moves): LevelRecord[] {
  if (gone.size + come.size > FEW_MOVES)
    return [...siblings.filter((record) => !gone.has(record)), ...come].sort(byOrder)
  for (const record of gone) siblings.splice(placeAmong(siblings, record), 1)
  for (const record of come) siblings.splice(placeAmong(siblings, record), 0, record)
  return siblings
}

/** The records of one kind that are not deleted, in order within each parent. Sorting waits for `arrange`. */
export class SiblingLists {
  count = 0
  private readonly lists = new Map<string, LevelRecord[]>()
  private readonly fieldLists = new Map<string, readonly LevelRecord['fields'][]>()
  private readonly moves = new Map<string, Moves>()

  replace(before: LevelRecord | undefined, now: LevelRecord | undefined): void {
    if (before) this.move(before, -1)
    if (now) this.move(now, 1)
  }

  /** Says whether any list has changed. */
  arrange(): boolean {
    if (this.moves.size === 0) return false
    for (const [parent, moves] of this.moves) {
      this.lists.set(parent, rearranged(this.lists.get(parent) ?? [], moves))
      this.fieldLists.delete(parent)
    }
    this.moves.clear()
    return true
  }

  in(parent: string): readonly LevelRecord[] {
    return this.lists.get(parent) ?? []
  }

  /** The same array for as long as the list does not change. */
  fieldsIn(parent: string): readonly LevelRecord['fields'][] {
    return setIfUndefined(this.fieldLists, parent, () => this.in(parent).map(({ fields }) => fields))
  }

  private move(record: LevelRecord, way: 1 | -1): void {
    if (record.deleted) return
    const { gone, come } = setIfUndefined(this.moves, record.place.parent, (): Moves => ({
      gone: new Set(),
      come: new Set(),
    }))
    const [undone, done] = way > 0 ? [gone, come] : [come, gone]
    if (!undone.delete(record)) done.add(record)
    this.count += way
  }
}
