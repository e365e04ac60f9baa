import { slotOf, tileIdOf } from '../level/tile-cell.ts'
import { tilesInUse } from '../level/tile-use.ts'
import { tileArt } from '../level/tileset.ts'
import type { Message } from '../messages/message.ts'
import { DELETED, entryKeyJson, isRecordMarker, titleOf } from '../records/markers.ts'
import { kindNamed, nameOf, type LevelRecord } from '../records/record.ts'
import { objectsNamedIn } from '../records/references.ts'
import { MARKER } from '../records/shapes/sequence.ts'
import { keyOf, type LeafAddress } from './leaf-map.ts'
import { say, type NoteCode } from './messages.ts'
import type { LevelBuilder } from '../records/level-builder.ts'
import type { LeafEdit, RecordStore } from './record-store.ts'
import type { Removals } from './removals.ts'

/** What one step did to records, by the key of each leaf. */
export interface RecordEdits {
  leaves: Map<string, LeafEdit>
  /** For each thing that the step put there, its digest when the step ended. */
  digests: Map<string, number>
}

const thingOf = ({ name, path }: LeafAddress): string => keyOf({ name, path: path.slice(0, -1) })

/** Edits are taken back in this order, since whether a later one may go depends on the earlier ones. */
type Phase = 'fields' | 'places' | 'objects' | 'tilesets'

function phaseOf({ name, path, entry }: LeafEdit): Phase {
  const kind = kindNamed(name)
  if (kind === 'tileset') return 'tilesets'
  if (kind === 'object' && entry === 'fresh' && isRecordMarker(path)) return 'objects'
  return path[0] === 'place' ? 'places' : 'fields'
}

/**
 * Takes one step's edits to records back, as far as they are still only that step's. A thing that someone has
 * built on stays. A new thing that goes is only marked as removed, so that it can come back whole.
 */
export class Reversal {
  readonly opposite: RecordEdits = { leaves: new Map(), digests: new Map() }
  /** Why some of the step stays. */
  readonly notes: Message[] = []
  private readonly edits: LeafEdit[]
  private readonly fresh: Set<string>
  private readonly kept = new Set<string>()
  /** Leaves that name an entry which stays, such as a tile's corner in a terrain, stay with it. */
  private readonly keptKeys = new Set<string>()
  private someChanged = false

  /** It decides what stays, so make it before anything of the step is taken back. */
  constructor(
    { leaves, digests }: RecordEdits,
    private readonly records: RecordStore,
    private readonly builder: LevelBuilder,
    removals: Removals,
  ) {
    const edits = [...leaves.values()].filter(({ before, after }) => before !== after)
    this.fresh = new Set(edits.filter(({ entry }) => entry === 'fresh').map(thingOf))
    const outermost = edits.filter((edit) => !this.isInside(this.fresh, edit) && !this.isInFreshLayer(edit))
    for (const edit of outermost) {
      const digest = edit.entry && digests.get(edit.key)
      if (digest !== undefined && removals.isThere(edit) && removals.digest(edit) !== digest)
        this.keep(edit, 'built-on')
    }
    this.edits = outermost.filter((edit) => !this.staysWithKept(edit))
  }

  /** A layer that the step made keeps its cells, whether it goes or stays. */
  madeLayer(id: string): boolean {
    return this.fresh.has(thingOf({ name: nameOf({ kind: 'layer', id }), path: DELETED }))
  }

  /** Call it once the step's cells are taken back. With `sparing`, what the level still refers to stays. */
  run(sparing: boolean): void {
    const phases: Record<Phase, LeafEdit[]> = { fields: [], places: [], objects: [], tilesets: [] }
    for (const edit of this.edits) if (this.isStillOurs(edit)) phases[phaseOf(edit)].push(edit)
    const { fields, places, objects, tilesets } = phases
    this.revert(fields)
    this.revert(places.filter((edit) => this.hasPlaceToReturnTo(edit)))
    this.revert(sparing ? this.withoutNamedObjects(objects) : objects)
    this.revert(sparing ? this.withoutUsedTiles(tilesets) : tilesets)
    if (this.someChanged) this.notes.push(say('changed-since'))
  }

  private revert(edits: readonly LeafEdit[]): void {
    for (const edit of edits) {
      this.records.leaves.revert(edit, edit.before)
      this.opposite.leaves.set(edit.key, { ...edit, before: edit.after, after: edit.before })
    }
  }

  private keep(marker: LeafAddress, why: NoteCode): void {
    this.kept.add(thingOf(marker))
    if (marker.path.at(-1) === MARKER) this.keptKeys.add(entryKeyJson(marker.path))
    this.notes.push(say(why, { thing: titleOf(this.records.read(marker.name)!, marker.path) }))
  }

  /** Whether the leaf is in one of these things, without being its marker. */
  private isInside(things: Set<string>, { name, path, entry }: LeafEdit): boolean {
    const depths = things.size ? path.length - (entry ? 1 : 0) : 0
    for (let depth = 0; depth < depths; depth++)
      if (things.has(keyOf({ name, path: path.slice(0, depth) }))) return true
    return false
  }

  private isInFreshLayer({ name, path, entry }: LeafEdit): boolean {
    return (
      entry === 'fresh' &&
      isRecordMarker(path) &&
      this.madeLayer(this.records.read(name)?.now.place.parent ?? '')
    )
  }

  private staysWithKept(edit: LeafEdit): boolean {
    if (this.kept.size === 0) return false
    const isKeptMarker = edit.entry !== undefined && this.kept.has(thingOf(edit))
    return isKeptMarker || this.isInside(this.kept, edit) || this.keptKeys.has(edit.after ?? '')
  }

  private isStillOurs(edit: LeafEdit): boolean {
    const now = this.records.leaves.get(edit)
    if (now !== edit.after && now !== edit.before && !edit.isOrder) this.someChanged = true
    return now === edit.after
  }

  private hasPlaceToReturnTo(edit: LeafEdit): boolean {
    const earlier = this.records.without(edit.name, [edit])
    if (
      !earlier ||
      earlier.deleted ||
      earlier.place.parent === this.records.read(edit.name)?.now.place.parent
    )
      return true
    const holders = this.records.withHolders(nameOf({ kind: 'layer', id: earlier.place.parent }))
    if (holders.every(({ deleted }) => !deleted)) return true
    this.keep({ name: edit.name, path: DELETED }, 'nowhere-to-return')
    return false
  }

  private withoutNamedObjects(going: LeafEdit[]): LeafEdit[] {
    if (going.length === 0) return going
    const names = new Set(going.map(({ name }) => name))
    const named = objectsNamedIn('map', this.builder.level, (kind, id) => !names.has(nameOf({ kind, id })))
    const needed = new Set(Array.from(named, (id) => nameOf({ kind: 'object', id })))
    for (const edit of going) if (needed.has(edit.name)) this.keep(edit, 'referred-to')
    return going.filter(({ name }) => !needed.has(name))
  }

  /** A tileset that the step only brought back may go again: its tiles were in use without it before. */
  private withoutUsedTiles(edits: LeafEdit[]): LeafEdit[] {
    let used: number[] | undefined
    return [...new Set(edits.map(({ name }) => name))].flatMap((name) => {
      const own = edits.filter((edit) => edit.name === name)
      const mayLoseTiles = own.some(({ path, entry }) =>
        isRecordMarker(path)
          ? entry === 'fresh'
          : path[0] === 'sheet' || (path[0] === 'tiles' && path.length === 3 && entry),
      )
      if (!mayLoseTiles) return own
      const [now, earlier] = [
        this.records.read(name)?.now,
        this.records.without(name, own),
      ] as LevelRecord<'tileset'>[]
      const has = (record: LevelRecord<'tileset'>, cell: number) =>
        !record.deleted &&
        record.fields.slot === slotOf(cell) &&
        tileArt(record.fields, tileIdOf(cell)) !== undefined
      used ??= [...tilesInUse(this.builder.level)]
      if (!used.some((cell) => has(now!, cell) && !has(earlier!, cell))) return own
      this.keep({ name, path: DELETED }, 'tiles-in-use')
      return []
    })
  }
}
