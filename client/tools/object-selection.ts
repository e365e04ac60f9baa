import { randomId } from '../../shared/level/id.ts'
import type { Level } from '../../shared/level/level.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { type Point, distance } from '../../shared/level/rect.ts'
import type { Editor } from '../editor/editor.ts'
import type { Pointer } from './tool.ts'

export const onObjects = ({ layer }: Editor): boolean => layer?.type === 'object'

const found = new WeakMap<ReadonlySet<string>, { level: Level; objects: LevelObject[] }>()

/** Those that still exist. */
export function selectedObjects({ choices: { objects: ids }, document }: Editor): LevelObject[] {
  const { level } = document
  if (found.get(ids)?.level !== level)
    found.set(ids, { level, objects: [...ids].flatMap((id) => document.findObject(id)?.object ?? []) })
  return found.get(ids)!.objects
}

export function selectObjects(editor: Editor, ids: Iterable<string>): void {
  const objects = new Set(ids)
  editor.choose({ objects })
  editor.people.set({ objects: [...objects].slice(0, 64) })
}

export function updateObjects(
  editor: Editor,
  fields: (object: LevelObject) => Partial<LevelObject>,
  objects = selectedObjects(editor),
): void {
  editor.document.history.step(() =>
    objects.forEach((object) => editor.document.updateObject(object.id, fields(object))),
  )
}

/** Moves the selection to a place in a layer, by default its top. It keeps its own order. */
export function restack({ document, choices, layer: from }: Editor, layer: string, index?: number): void {
  const ids = from?.type === 'object' ? from.objects.map(({ id }) => id) : []
  document.moveObjects(
    ids.filter((id) => choices.objects.has(id)),
    layer,
    index,
  )
}

/** Adds copies to the current layer, moved by some amount, and selects them. */
export function addCopies(editor: Editor, objects: readonly LevelObject[], by: Point): void {
  const copies = objects.map((object) => ({
    ...object,
    id: randomId(),
    x: object.x + by.x,
    y: object.y + by.y,
  }))
  editor.document.history.step(() =>
    copies.forEach((copy) => editor.document.addObject(editor.choices.layer, copy)),
  )
  selectObjects(
    editor,
    copies.map(({ id }) => id),
  )
}

/** A map pixel, moved to the nearest corner of a cell when snapping is on. Ctrl turns snapping round. */
export function snapped({ geometry, choices }: Editor, pixel: Point, { ctrl }: Pick<Pointer, 'ctrl'>): Point {
  if (choices.snap === ctrl) return { x: Math.round(pixel.x), y: Math.round(pixel.y) }
  const cell = geometry.cellAt(pixel.x, pixel.y)
  const origin = geometry.origin(cell.x, cell.y)
  const corners = geometry.outline.map(({ x, y }) => ({ x: origin.x + x, y: origin.y + y }))
  return corners.reduce((best, corner) => (distance(corner, pixel) < distance(best, pixel) ? corner : best))
}
