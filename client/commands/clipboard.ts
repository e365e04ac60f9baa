import { get, set } from 'idb-keyval'
import { pictureHashes, tilesetAt } from '../../shared/level/level.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { flagsOf, slotOf, tileCell, tileIdOf } from '../../shared/level/tile-cell.ts'
import type { Tileset } from '../../shared/level/tileset.ts'
import { capture, type Stamp } from '../../shared/painting/stamp.ts'
import { objectsNamedBy, relinked } from '../../shared/records/references.ts'
import type { Editor } from '../editor/editor.ts'
import { t } from '../locales/language.ts'
import { takeStamp } from '../tools/brush.ts'
import { addCopies, onObjects, selectedObjects } from '../tools/object-selection.ts'
import { mayChange } from '../tools/obstacles.ts'
import { selectCells } from '../tools/selecting.ts'
import { placedAt } from '../tools/snapping.ts'

/** It is kept in the browser's database, with the tilesets that it needs, so that it can be pasted in any room. */
interface Clip {
  room: string
  layer: string
  stamp?: Stamp
  objects: LevelObject[]
  tilesets: Tileset[]
  pictures: Map<string, Uint8Array>
}

const STORED = 'clipboard'
let copying: Promise<void> | undefined

const hashesOf = (tilesets: Tileset[]) => pictureHashes({ tilesets, layers: [] })

export function copy(editor: Editor): Promise<void> {
  const { level, choices, layer } = editor
  const objects = onObjects(editor) ? selectedObjects(editor) : []
  const stamp = onObjects(editor)
    ? undefined
    : choices.selection && capture(level.cells, choices.layer, choices.selection)
  const cells = layer?.type === 'tile' ? new Set(stamp?.values) : objects.map(({ tile = 0 }) => tile)
  const tilesets = [...new Set([...cells].filter(Boolean).map(slotOf))].flatMap(
    (slot) => tilesetAt(level, slot) ?? [],
  )
  const keep = async () => {
    const pictures = new Map(
      await Promise.all(
        hashesOf(tilesets).map(async (hash) => [hash, await editor.pictures.bytes(hash)] as const),
      ),
    )
    await set(STORED, {
      room: editor.connection.address.id,
      layer: layer?.type ?? '',
      stamp,
      objects,
      tilesets,
      pictures,
    } satisfies Clip)
    editor.say(t('Copied.'))
  }
  return (copying = keep())
}

export function erase(editor: Editor): void {
  const { document, choices } = editor
  if (!mayChange(editor)) return
  if (onObjects(editor))
    document.history.step(() => choices.objects.forEach((id) => document.removeObject(id)))
  else if (choices.selection) document.paintUnclipped(choices.layer, choices.selection.runs(0))
}

const looksOf = (tileset: Tileset) =>
  JSON.stringify([hashesOf([tileset]), tileset.tileWidth, tileset.tileHeight, tileset.sheet?.grids])

const isFromHere = ({ connection }: Editor, clip: Clip): boolean => clip.room === connection.address.id

/** A link to an object that was not copied means nothing in another room, or means some other object. */
function withoutOuterLinks(objects: LevelObject[]): LevelObject[] {
  const copied = new Set(objects.map(({ id }) => id))
  const outer = objects
    .flatMap(({ properties }) => objectsNamedBy(properties))
    .filter((id) => !copied.has(id))
  const none = new Map(outer.map((id) => [id, '']))
  return objects.map((object) => relinked(object, none))
}

/** By the clip's slot, the slot here. A tileset that this room lacks is added. */
async function slotsFor(editor: Editor, clip: Clip): Promise<Map<number, number>> {
  const slots = new Map<number, number>()
  for (const tileset of clip.tilesets) {
    if (isFromHere(editor, clip) && tilesetAt(editor.level, tileset.slot)) continue
    let slot = editor.level.tilesets.find((own) => looksOf(own) === looksOf(tileset))?.slot
    if (slot === undefined) {
      for (const hash of new Set(hashesOf([tileset])))
        await editor.pictures.upload('', new Blob([clip.pictures.get(hash) as Uint8Array<ArrayBuffer>]))
      slot = await editor.pictures.takeSlot()
      editor.document.addTileset({ ...tileset, slot, source: undefined })
    }
    slots.set(tileset.slot, slot)
  }
  return slots
}

/** Cells become the stamp, to put down with a click. Objects land under the pointer. */
export async function paste(editor: Editor): Promise<void> {
  const { layer } = editor
  await copying?.catch(() => {})
  const clip = await get<Clip>(STORED)
  if (!clip || clip.layer !== layer?.type)
    return editor.say(t('There is nothing to paste on this kind of layer.'))
  if (clip.objects.length && !mayChange(editor)) return
  const slots = await slotsFor(editor, clip)
  if (editor.choices.layer !== layer.id) return
  const cellOf = (cell: number) =>
    cell && slots.has(slotOf(cell)) ? tileCell(slots.get(slotOf(cell))!, tileIdOf(cell), flagsOf(cell)) : cell
  if (clip.stamp) {
    takeStamp(editor, { ...clip.stamp, values: clip.stamp.values.map(cellOf) })
    selectCells(editor, undefined)
    editor.choose({ tool: 'stamp', random: false, message: t('Click to put it down.') })
  }
  const objects = (isFromHere(editor, clip) ? clip.objects : withoutOuterLinks(clip.objects)).map(
    (object) => ({
      ...object,
      tile: object.tile && cellOf(object.tile),
    }),
  )
  const [first] = objects
  if (!first) return
  const to = placedAt(editor, first, editor.people.me.cursor ?? editor.camera, { ctrl: false })
  addCopies(editor, objects, { x: Math.round(to.x - first.x), y: Math.round(to.y - first.y) })
}
