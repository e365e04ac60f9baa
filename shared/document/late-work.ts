import { setIfUndefined } from 'lib0/map'
import type { Message } from '../messages/message.ts'
import { DELETED, holds, thereJson, titleOf } from '../records/markers.ts'
import { nameOf } from '../records/record.ts'
import type { ChangedChunks } from './grid.ts'
import type { UndoStack } from './undo-stack.ts'
import type { LeafAddress } from './leaf-map.ts'
import { say } from './messages.ts'
import type { RecordStore } from './record-store.ts'
import type { Removals } from './removals.ts'

export interface RemovedThing extends LeafAddress {
  message: Message
}

/** The removed things that hold work which whoever removed them had not seen. */
export class LateWork {
  readonly stop: () => void
  private readonly found = new Map<string, RemovedThing[]>()
  /** By slot, the names of the removed tilesets that nothing used. */
  private readonly unusedTilesets = new Map<number, string>()
  private readonly unchecked: Set<string>
  private changedRecords = new Set<string>()
  private changedChunks: ChangedChunks = new Map()

  constructor(
    onChange: (listener: (change: { chunks: ChangedChunks }) => void) => () => void,
    private readonly records: RecordStore,
    private readonly removals: Removals,
    private readonly history: UndoStack,
  ) {
    this.unchecked = new Set(records.leaves.namesWithRemovals)
    const stopRecords = records.changed.on((name) => this.changedRecords.add(name))
    const stopCells = onChange(({ chunks }) => {
      for (const [layer, keys] of chunks) {
        this.changedRecords.add(nameOf({ kind: 'layer', id: layer }))
        for (const key of keys) setIfUndefined(this.changedChunks, layer, () => new Set<number>()).add(key)
      }
    })
    this.stop = () => [stopRecords, stopCells].forEach((stop) => stop())
  }

  /** As of the last `check`. */
  get things(): RemovedThing[] {
    return [...this.found.values()].flat()
  }

  /** Looks at what has changed, for about so long, and says whether there is more to look at. */
  check(milliseconds = Infinity): boolean {
    const deadline = performance.now() + milliseconds
    this.takeChanges()
    for (const name of this.unchecked) {
      this.unchecked.delete(name)
      this.checkRecord(name)
      if (performance.now() > deadline) break
    }
    return this.unchecked.size > 0
  }

  /** One step, which also brings back whatever removed thing it is in. */
  bringBack(things: readonly LeafAddress[]): void {
    this.history.step(() => {
      for (const { name, path } of things.flatMap((thing) => this.withHolders(thing))) {
        if (this.removals.isThere({ name, path })) continue
        const change = { path, json: thereJson(path), entry: 'reused' } as const
        this.history.write((records) => [records.write(records.read(name)!.now, change)])
      }
    })
  }

  /** Nobody is asked about them again, unless more work arrives. */
  leaveRemoved(things: readonly LeafAddress[]): void {
    this.history.step(() => this.removals.note(things))
  }

  private withHolders({ name, path }: LeafAddress): LeafAddress[] {
    const all = this.records.withHolders(name).map((record) => ({ name: nameOf(record), path: DELETED }))
    return [...this.removals.of(name).filter((removal) => holds(removal.path, path)), ...all]
  }

  private takeChanges(): void {
    const { changedRecords, changedChunks } = this
    if (changedRecords.size === 0) return
    ;[this.changedRecords, this.changedChunks] = [new Set(), new Map()]
    for (const name of this.removals.around(changedRecords)) this.unchecked.add(name)
    if (this.unusedTilesets.size === 0) return
    const used = this.removals.slotsInUse((layer) => changedChunks.get(layer) ?? [])
    for (const [slot, name] of this.unusedTilesets)
      if (used.has(slot) || this.found.has(name)) this.unchecked.add(name)
  }

  private checkRecord(name: string): void {
    const removals = this.removals.of(name)
    for (const [slot, other] of this.unusedTilesets) if (other === name) this.unusedTilesets.delete(slot)
    for (const { unused } of removals) if (unused !== undefined) this.unusedTilesets.set(unused, name)
    const things = removals
      .filter((removal) => this.removals.hasLateWork(removal))
      .map(({ path }) => ({
        name,
        path,
        message: say('late-work', { thing: titleOf(this.records.read(name)!, path) }),
      }))
    if (things.length) this.found.set(name, things)
    else this.found.delete(name)
  }
}
