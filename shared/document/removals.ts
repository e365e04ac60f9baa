import * as z from 'zod/mini'
import { readJson } from '../json.ts'
import type { Cells } from '../level/cells.ts'
import { slotOf } from '../level/tile-cell.ts'
import { tilesInUse } from '../level/tile-use.ts'
import { checksum } from '../records/checksum.ts'
import { DELETED, isPartMarker, isThere, workOn } from '../records/markers.ts'
import { nameOf, type Part } from '../records/part.ts'
import type { LeafAddress } from './leaf-map.ts'
import type { Outline } from './outline.ts'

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
    private readonly outline: Outline,
    private readonly cells: Cells,
  ) {}

  isThere({ name, path }: LeafAddress): boolean {
    const part = this.outline.records.read(name)
    return part !== undefined && isThere(part, path)
  }

  /** Changes with any work on the thing or in it, and is the same again once that is taken back. */
  digest({ name, path }: LeafAddress): number {
    const part = this.outline.records.read(name)
    if (!part) return 0
    const own = checksum(workOn(part, path))
    return isPartMarker(path) && part.now.kind === 'layer'
      ? (own + this.digestOfContent(part.now)) >>> 0
      : own
  }

  /** Notes what each of these holds, if it is removed. */
  note(markers: Iterable<LeafAddress>): void {
    const { records } = this.outline
    let used: Set<number> | undefined
    for (const marker of markers) {
      const fields = isPartMarker(marker.path) ? records.read(marker.name)?.now.fields : undefined
      const slot = fields && 'slot' in fields ? fields.slot : undefined
      const unused = () => (slot === undefined || (used ??= this.slotsInUse()).has(slot) ? undefined : slot)
      const removal = this.isThere(marker) ? undefined : { digest: this.digest(marker), unused: unused() }
      records.leaves.setRemoval(marker, JSON.stringify(removal))
    }
  }

  /** The removals in a part, its own included. */
  of(name: string, except?: (marker: LeafAddress) => boolean): Removal[] {
    return this.outline.records.leaves.removalsOf(name).flatMap(({ path, json }) => {
      const noted = !except?.({ name, path }) && removalSchema.safeParse(readJson(json)).data
      return noted && !this.isThere({ name, path }) ? [{ name, path, ...noted }] : []
    })
  }

  hasLateWork(removal: Removal): boolean {
    const { digest, unused } = removal
    return this.digest(removal) !== digest || (unused !== undefined && this.slotsInUse().has(unused))
  }

  /** The parts with these names, and the layers that they are in. */
  around(names: Iterable<string>): Set<string> {
    const { records } = this.outline
    const [all, parents] = [new Set<string>(), new Set<string>()]
    for (const name of names) {
      const part = all.has(name) ? undefined : records.read(name)?.now
      if (part) parents.add(part.place.parent)
      all.add(name)
    }
    for (const id of parents)
      for (const layer of records.withHolders(nameOf({ kind: 'layer', id }))) all.add(nameOf(layer))
    return all
  }

  /** The removals round these parts that have had no late work. */
  settledAround(names: Iterable<string>, except: (marker: LeafAddress) => boolean): Removal[] {
    return [...this.around(names)]
      .flatMap((name) => this.of(name, except))
      .filter((removal) => !this.hasLateWork(removal))
  }

  slotsInUse(keysIn?: (layer: string) => Iterable<number>): Set<number> {
    return new Set(Array.from(tilesInUse(this.outline.level, keysIn), slotOf))
  }

  /** A sum, so that order does not count. */
  private digestOfContent({ id }: Part): number {
    let sum = 0
    for (const part of [...this.outline.siblings('layer', id), ...this.outline.siblings('object', id)])
      sum += checksum(part.id, this.digest({ name: nameOf(part), path: DELETED }))
    for (const key of this.cells.keys(id)) {
      const values = this.cells.chunk(id, key)
      if (values?.some(Boolean)) sum += checksum(new Uint8Array(values.buffer), key)
    }
    return sum
  }
}
