import { get, set } from 'idb-keyval'
import { pictureHashes, tilesetAt } from '../../shared/level/level.ts'
import type { LevelObject } from '../../shared/level/object.ts'
import { afterMoves, slotOf, type TileMove } from '../../shared/level/tile-cell.ts'
import type { Tileset } from '../../shared/level/tileset.ts'
import { capture, type Stamp } from '../../shared/painting/stamp.ts'
import { redirected, tilesShownBy } from '../../shared/records/references.ts'
import { t } from '../locales/language.ts'
import { takeSlot } from '../rooms/api.ts'
import type { PictureContext, RoomContext, ToolContext } from '../state/contexts.ts'
import type { People } from '../state/people.ts'
import { chooseStamp } from '../tools/brush.ts'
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

type ClipboardContext = ToolContext &
  PictureContext &
  Pick<RoomContext, 'connection'> & { people: Pick<People, 'me'> }

const STORED = 'clipboard'
let copying: Promise<void> | undefined

const hashesOf = (tilesets: Tileset[]) => pictureHashes({ tilesets, layers: [] })

export function copy(map: ClipboardContext): Promise<void> {
  const { level, view, layer } = map
  const objects = onObjects(map) ? selectedObjects(map) : []
  const stamp = onObjects(map)
    ? undefined
    : view.selection && capture(level.cells, view.layer, view.selection)
  const cells = layer?.type === 'tile' ? new Set(stamp?.values) : tilesShownBy('object', objects)
  const tilesets = [...new Set([...cells].filter(Boolean).map(slotOf))].flatMap(
    (slot) => tilesetAt(level, slot) ?? [],
  )
  const keep = async () => {
    const pictures = new Map(
      await Promise.all(
        hashesOf(tilesets).map(async (hash) => [hash, await map.pictures.bytes(hash)] as const),
      ),
    )
    await set(STORED, {
      room: map.connection.address.id,
      layer: layer?.type ?? '',
      stamp,
      objects,
      tilesets,
      pictures,
    } satisfies Clip)
    map.view.say(t('Copied.'))
  }
  return (copying = keep())
}

export function erase(map: ClipboardContext): void {
  const { document, view } = map
  if (!mayChange(map)) return
  if (onObjects(map)) document.history.step(() => view.objects.forEach((id) => document.removeObject(id)))
  else if (view.selection) document.paintUnclipped(view.layer, view.selection.runs(0))
}

const appearanceOf = (tileset: Tileset) =>
  JSON.stringify([hashesOf([tileset]), tileset.tileWidth, tileset.tileHeight, tileset.sheet?.grids])

const isFromHere = ({ connection }: ClipboardContext, clip: Clip): boolean =>
  clip.room === connection.address.id

/** By the clip's slot, the slot here. A tileset that this room lacks is added. */
async function slotsFor(map: ClipboardContext, clip: Clip): Promise<Map<number, TileMove>> {
  const slots = new Map<number, TileMove>()
  for (const tileset of clip.tilesets) {
    if (isFromHere(map, clip) && tilesetAt(map.level, tileset.slot)) continue
    let slot = map.level.tilesets.find((own) => appearanceOf(own) === appearanceOf(tileset))?.slot
    if (slot === undefined) {
      for (const hash of new Set(hashesOf([tileset])))
        await map.pictures.upload('', new Blob([clip.pictures.get(hash) as Uint8Array<ArrayBuffer>]))
      slot = await takeSlot(map.connection)
      map.document.addTileset({ ...tileset, slot, source: undefined })
    }
    slots.set(tileset.slot, { slot })
  }
  return slots
}

/** Cells become the stamp, to put down with a click. Objects land under the pointer. */
export async function paste(map: ClipboardContext): Promise<void> {
  const { layer } = map
  await copying?.catch(() => {})
  const clip = await get<Clip>(STORED)
  if (!clip || clip.layer !== layer?.type)
    return map.view.say(t('There is nothing to paste on this kind of layer.'))
  if (clip.objects.length && !mayChange(map)) return
  const cellOf = afterMoves(await slotsFor(map, clip))
  if (map.view.layer !== layer.id) return
  if (clip.stamp) {
    chooseStamp(map, { ...clip.stamp, values: clip.stamp.values.map(cellOf) })
    selectCells(map, undefined)
    map.user.set({ tool: 'stamp', random: false })
    map.view.say(t('Click to put it down.'))
  }
  const copied = new Set(clip.objects.map(({ id }) => id))
  // A link to an object that was not copied means nothing in another room, or means some other object.
  const object = (id: string) => (isFromHere(map, clip) || copied.has(id) ? id : '')
  const objects = clip.objects.map((one) => redirected('object', one, { object, tile: cellOf }))
  const [first] = objects
  if (!first) return
  const to = placedAt(map, first, map.people.me.cursor ?? map.camera, { ctrl: false })
  addCopies(map, objects, { x: Math.round(to.x - first.x), y: Math.round(to.y - first.y) })
}
