import type * as Y from 'yjs'
import { mapContentRule } from './map-content-rule.ts'
import type { Entry } from '../../shared/document/entry.ts'
import type { Position } from '../../shared/document/grid.ts'
import { LiveLevel } from '../../shared/document/live-level.ts'
import { NumberSequence } from '../../shared/level/numbers.ts'
import { INT32 } from '../../shared/level/properties.ts'
import { allKinds, kinds, type Kind } from '../../shared/records/kinds/kinds.ts'
import type { RecordChange } from '../../shared/records/level-builder.ts'
import { fieldOf, type LevelRecord } from '../../shared/records/record.ts'

/** A level with the two edits that only the server makes: folding patches, and numbering new records. */
export class MaintainedLevel extends LiveLevel {
  readonly contentRule = mapContentRule(this.grid)
  private readonly numberedKinds = allKinds().filter((kind) => kinds[kind].numbered)
  /** These two cover the records that have been read. */
  private readonly sequences = new Map(this.numberedKinds.map((kind) => [kind, new NumberSequence()]))
  private readonly unnumbered = new Set<LevelRecord>()

  constructor(doc: Y.Doc) {
    super(doc)
    this.builder.read.on((change) => this.noteNumber(change))
  }

  get unfoldedPatches(): number {
    return this.grid.unfolded.size
  }

  /** Replaces the oldest patches with about `mostChunks` merged chunks, and says whether any are left. No cell changes. */
  fold(mostChunks = Infinity): boolean {
    if (this.unfoldedPatches === 0) return false
    const spent = new Set<Entry>()
    const positions = new Set<Position>()
    for (const entry of this.grid.unfolded) {
      if (positions.size >= mostChunks) break
      spent.add(entry)
      for (const position of this.grid.positionsOf(entry)) positions.add(position)
    }
    // Later patches that lie wholly in these chunks go too, or each of them would cost another fold.
    const isCovered = (entry: Entry) =>
      this.grid.positionsOf(entry).every((position) => positions.has(position))
    for (const { sections } of positions)
      for (const entry of sections.values()) if (!spent.has(entry) && isCovered(entry)) spent.add(entry)
    this.grid.replace(spent, positions)
    return this.unfoldedPatches > 0
  }

  /**
   * Gives new layers and objects the integer ids that games see, once and for good.
   * It reads or numbers about `most` of them, and says whether there is more to do.
   */
  numberNewItems(most = Infinity): boolean {
    if (this.numberedKinds.some((kind) => this.builder.catchUp(kind, kinds[kind].defaults ? most : Infinity)))
      return true
    if (this.unnumbered.size === 0) return false
    const least: Partial<Record<Kind, number>> = this.records.get('map', '')?.fields.nextNumbers ?? {}
    this.doc.transact(() => {
      for (const record of this.unnumbered) {
        if (most-- <= 0) break
        this.unnumbered.delete(record)
        const sequence = this.sequences.get(record.kind)!
        sequence.skipTo(least[record.kind])
        if (sequence.next > INT32.max) continue
        const number = sequence.take()
        this.records.put({ ...record, fields: { ...record.fields, number } })
      }
    })
    return this.unnumbered.size > 0
  }

  private noteNumber({ before, now }: RecordChange): void {
    if (before) this.unnumbered.delete(before)
    if (!now || !kinds[now.kind].numbered) return
    const number = fieldOf(now, 'number')
    if (typeof number === 'number') this.sequences.get(now.kind)!.see(number)
    else if (!now.deleted) this.unnumbered.add(now)
  }
}
