import { equalityDeep } from 'lib0/function'
import type { Guard, LevelDocument } from '../../shared/document/level-document.ts'
import { eachPainted } from '../../shared/level/cells.ts'
import { allLayers, findLayer, type Layer } from '../../shared/level/layer.ts'
import type { Level } from '../../shared/level/level.ts'
import { contains, type Rect } from '../../shared/level/rect.ts'
import { slotOf } from '../../shared/level/tile-cell.ts'
import { messages } from '../../shared/messages/message.ts'
import type { LevelRecord } from '../../shared/records/record.ts'
import { Signal } from '../../shared/signal.ts'

const { refuse } = messages({
  locked: {
    en: 'Nothing was changed, because layer "{name}" is locked. Unlock it first.',
    zh: '图层“{name}”已锁定，因此没有做任何修改。请先解锁。',
  },
})

const isKind = <K extends LevelRecord['kind']>(
  part: LevelRecord | undefined,
  kind: K,
): part is LevelRecord<K> => part?.kind === kind

/**
 * The layers that this person has locked. As the document's guard it sees each of their edits, however it is made,
 * and refuses one that would change a locked layer. Teammates' edits and undo are not its concern.
 */
export class Locks implements Guard {
  readonly changed = new Signal()
  private readonly chosen = new Set<string>()
  private covered: { layers: Level['layers']; byId: Map<string, Layer> } | undefined

  constructor(private readonly document: LevelDocument) {
    document.guard = this
  }

  /** Whether the lock is on the layer itself. */
  isChosen(id: string): boolean {
    return this.chosen.has(id)
  }

  /** Whether the layer, or a group that it is in, is locked. */
  holds(id: string): boolean {
    return this.locked.has(id)
  }

  toggle(id: string): void {
    if (!this.chosen.delete(id)) this.chosen.add(id)
    this.covered = undefined
    this.changed.emit()
  }

  cells(layer: string): void {
    this.protect(({ id }) => id === layer)
  }

  record(before: LevelRecord | undefined, after: LevelRecord): void {
    if (this.chosen.size === 0 || equalityDeep(before, after)) return
    if (isKind(after, 'object')) this.protectParents(before, after)
    else if (isKind(after, 'layer')) this.checkLayer(before, after)
    else if (isKind(after, 'tileset') && after.deleted)
      this.protect((layer) => this.uses(layer, after.fields.slot))
    else if (isKind(after, 'map') && isKind(before, 'map'))
      this.checkBounds(before.fields.bounds, after.fields.bounds)
  }

  private get locked(): ReadonlyMap<string, Layer> {
    if (this.chosen.size === 0) return new Map()
    const { layers } = this.document.structure
    if (this.covered?.layers !== layers) {
      const roots = allLayers({ layers }).filter(({ id }) => this.chosen.has(id))
      this.covered = { layers, byId: new Map(allLayers({ layers: roots }).map((layer) => [layer.id, layer])) }
    }
    return this.covered.byId
  }

  private protect(isTouched: (layer: Layer) => boolean): void {
    const layer = [...this.locked.values()].find(isTouched)
    if (layer) throw refuse('locked', { name: layer.name })
  }

  private protectParents(before: LevelRecord | undefined, after: LevelRecord): void {
    this.protect(({ id }) => id === before?.place.parent || id === after.place.parent)
  }

  /** A locked layer may go up or down the list, since that is also what moving its neighbours does. */
  private checkLayer(before: LevelRecord | undefined, after: LevelRecord): void {
    const isOnlyMoved = before?.deleted === after.deleted && equalityDeep(before.fields, after.fields)
    if (before?.place.parent !== after.place.parent) this.protectParents(before, after)
    if (isOnlyMoved) return
    const removed = after.deleted ? findLayer(this.document.structure, after.id) : undefined
    this.protect(({ id }) => id === after.id || (!!removed && !!findLayer({ layers: [removed] }, id)))
  }

  private checkBounds(before: Rect | null, after: Rect | null): void {
    if (after && !equalityDeep(before, after))
      this.protect(({ id }) => this.hasCell(id, (x, y) => !contains(after, x, y)))
  }

  private uses({ id }: Layer, slot: number): boolean {
    const layer = findLayer(this.document.level, id)
    if (layer?.type === 'object') return layer.objects.some(({ tile }) => !!tile && slotOf(tile) === slot)
    return layer?.type === 'tile' && this.hasCell(id, (_x, _y, cell) => slotOf(cell) === slot)
  }

  private hasCell(layer: string, test: (x: number, y: number, cell: number) => boolean): boolean {
    let found = false
    eachPainted(this.document.structure, layer, (x, y, cell) => (found ||= test(x, y, cell)))
    return found
  }
}
