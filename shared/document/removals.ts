import * as z from 'zod/mini'
import { readJson } from '../json.ts'
import type { Cells } from '../level/cells.ts'
import { slotOf } from '../level/tile-cell.ts'
import { tilesInUse } from '../level/tile-use.ts'
import { checksum } from '../records/checksum.ts'
import { DELETED, holds, isRecordMarker, isThere, workOn } from '../records/markers.ts'
import { REMOVED } from '../records/shapes/leaf-changes.ts'
import { nameOf, type LevelRecord } from '../records/record.ts'
import type { LeafAddress } from './leaf-map.ts'
import type { LeafEdit, RecordStore } from './record-store.ts'
import type { LevelBuilder } from '../records/level-builder.ts'

const removalSchema = z.object({
  digest: z.number(),
  /** The slot of a tileset that nothing used. */
  unused: z.optional(z.number()),
})

export type Removal = LeafAddress & z.output<typeof removalSchema>

/**
 * Whoever removes a thing notes what it held as they saw it. If it holds anything else later, someone was still
 * working on it, and people are asked whether it should come back.
 */
export class Removals {
  constructor(
    private readonly records: RecordStore,
    private readonly builder: LevelBuilder,
    private readonly cells: Cells,
  ) {}

  isThere({ name, path }: LeafAddress): boolean {
    const record = this.records.read(name)
    return record !== undefined && isThere(record, path)
  }

  /** Changes with any work on the thing or in it, and is the same again once that is taken back. */
  digest({ name, path }: LeafAddress): number {
    const record = this.records.read(name)
    if (!record) return 0
    const own = checksum(workOn(record, path))
    return isRecordMarker(path) ? (own + this.digestOfContent(record.now)) >>> 0 : own
  }

  /** Notes what each of these holds, if it is removed. */
  note(markers: Iterable<LeafAddress>): void {
    const { records } = this
    let used: Set<number> | undefined
    for (const marker of markers) {
      const fields = isRecordMarker(marker.path) ? records.read(marker.name)?.now.fields : undefined
      const slot = fields && 'slot' in fields ? fields.slot : undefined
      const unused = () => (slot === undefined || (used ??= this.slotsInUse()).has(slot) ? undefined : slot)
      const removal = this.isThere(marker) ? undefined : { digest: this.digest(marker), unused: unused() }
      records.leaves.setRemoval(marker, JSON.stringify(removal))
    }
  }

  /** The removals in a record, its own included. */
  of(name: string, except?: (marker: LeafAddress) => boolean): Removal[] {
    return this.records.leaves.removalsOf(name).flatMap(({ path, json }) => {
      const noted = !except?.({ name, path }) && removalSchema.safeParse(readJson(json)).data
      return noted && !this.isThere({ name, path }) ? [{ name, path, ...noted }] : []
    })
  }

  /** An entry that is added again under its old key is written afresh, over whatever had been removed inside it. */
  overwrittenBy({ name, path, after }: LeafEdit): LeafAddress[] {
    if (isRecordMarker(path) || after === REMOVED) return []
    const inside = this.records.leaves.removalsOf(name).filter((removal) => holds(path, removal.path))
    return inside.map((removal) => ({ name, path: removal.path }))
  }

  hasLateWork(removal: Removal): boolean {
    const { digest, unused } = removal
    return this.digest(removal) !== digest || (unused !== undefined && this.slotsInUse().has(unused))
  }

  /** The records with these names, and the layers that they are in. */
  around(names: Iterable<string>): Set<string> {
    const { records } = this
    const [all, parents] = [new Set<string>(), new Set<string>()]
    for (const name of names) {
      const record = all.has(name) ? undefined : records.read(name)?.now
      if (record) parents.add(record.place.parent)
      all.add(name)
    }
    for (const id of parents)
      for (const layer of records.withHolders(nameOf({ kind: 'layer', id }))) all.add(nameOf(layer))
    return all
  }

  /** The removals round these records that have had no late work. */
  settledAround(names: Iterable<string>, except: (marker: LeafAddress) => boolean): Removal[] {
    return [...this.around(names)]
      .flatMap((name) => this.of(name, except))
      .filter((removal) => !this.hasLateWork(removal))
  }

  slotsInUse(keysIn?: (layer: string) => Iterable<number>): Set<number> {
    return new Set(Array.from(tilesInUse(this.builder.level, keysIn), slotOf))
  }

  /** A sum, so that order does not count. */
  private digestOfContent(holder: LevelRecord): number {
    const { id } = holder
    let sum = 0
    for (const record of this.builder.heldBy(holder))
      sum += checksum(record.id, this.digest({ name: nameOf(record), path: DELETED }))
    for (const key of this.cells.keys(id)) {
      const values = this.cells.chunk(id, key)
      if (values?.some(Boolean)) sum += checksum(new Uint8Array(values.buffer), key)
    }
    return sum
  }
}
