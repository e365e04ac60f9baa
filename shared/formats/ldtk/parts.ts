import { setIfUndefined } from 'lib0/map'
import { idSchema } from '../../level/id.ts'
import { enforce } from '../../level/limits.ts'
import { makeObject, type LevelObject } from '../../level/object.ts'
import { colourSchema, typedValue, type Property, type PropertyValue } from '../../level/properties.ts'
import { tileCell } from '../../level/tile-cell.ts'
import { makeSheet, makeTile, makeTileset, tileIdAt, type Tileset } from '../../level/tileset.ts'
import type { Input } from '../input.ts'
import { say } from '../messages.ts'
import type { FieldShape, LayerShape, Project } from './shape.ts'

export const colourOf = (text: unknown) => colourSchema.safeParse(String(text).toLowerCase()).data

function valueOf(type: string, value: unknown): PropertyValue {
  const item = /^Array<(.*)>$/.exec(type)?.[1]
  if (item)
    return { type: 'list', value: (Array.isArray(value) ? value : []).map((inner) => valueOf(item, inner)) }
  if (type === 'Float' && typeof value === 'number') return { type: 'float', value }
  if (type === 'Color') return { type: 'color', value: colourOf(value) ?? '' }
  if (type === 'FilePath' && typeof value === 'string') return { type: 'file', value }
  if (type === 'EntityRef')
    return { type: 'object', value: idSchema.safeParse(Object(value).entityIid).data ?? '' }
  const customType = /^(?:Local|Extern)Enum\.(.*)|^(Point|Tile)$/.exec(type)?.slice(1).join('')
  return { ...typedValue(value), ...(customType && { customType }) }
}

/** A field that is not set becomes empty text. */
export const readFields = (fields: FieldShape[]): Property[] =>
  fields.map((field) => ({ name: field.__identifier, ...valueOf(field.__type, field.__value) }))

export async function readTileset(
  shape: Project['defs']['tilesets'][number],
  slot: number,
  input: Input,
): Promise<Tileset> {
  const { relPath, pxWid: width, pxHei: height, identifier: name } = shape
  enforce('pictureSide', Math.max(width, height, shape.tileGridSize, shape.padding, shape.spacing))
  const picture = relPath ? await input.picture(relPath, width, height) : { path: name, width, height }
  if (!relPath) input.notes.add(say('not-shown', { path: name }))
  const size = { tileWidth: shape.tileGridSize, tileHeight: shape.tileGridSize }
  const sheet = makeSheet(size, { picture, margin: shape.padding, spacing: shape.spacing })
  enforce('tiles', sheet.grids[0]!.columns * sheet.grids[0]!.rows)
  // LDtk counts a column that the picture only partly holds.
  const columns = Math.ceil((width - 2 * shape.padding) / (shape.tileGridSize + shape.spacing))
  const properties = new Map<number, Property[]>()
  const add = (theirs: number, property: Property) => {
    const id = tileIdAt(sheet, theirs % columns, Math.floor(theirs / columns))
    if (id !== undefined) setIfUndefined(properties, id, (): Property[] => []).push(property)
  }
  for (const { tileId, data } of shape.customData) add(tileId, { name: 'data', type: 'string', value: data })
  for (const { enumValueId, tileIds } of shape.enumTags)
    for (const id of tileIds) add(id, { name: enumValueId, type: 'bool', value: true })
  const tiles = [...properties]
    .sort(([a], [b]) => a - b)
    .map(([id, list]) => makeTile({ id, properties: list }))
  return makeTileset({ slot, name, ...size, sheet, tiles })
}

/** The cell for the tile whose pixels start at a place on its sheet. */
export function cellFrom(
  { slot, sheet, tileWidth }: Tileset,
  x: number,
  y: number,
  flags = 0,
): number | undefined {
  const index = (at: number) => Math.round((at - sheet!.margin) / (tileWidth + sheet!.spacing))
  const id = tileIdAt(sheet!, index(x), index(y))
  return id === undefined ? undefined : tileCell(slot, id, flags)
}

export function readEntities({ entityInstances }: LayerShape, tilesets: Map<number, Tileset>): LevelObject[] {
  return entityInstances.map(
    ({ __identifier: name, __pivot, __tile: art, __tags, px, width, height, ...entity }) => {
      const tileset = art && tilesets.get(art.tilesetUid)
      const whole = tileset && art.w === tileset.tileWidth && art.h === tileset.tileHeight && width === height
      const tile = whole ? cellFrom(tileset, art.x, art.y) : undefined
      const id = idSchema.safeParse(entity.iid).data
      const properties = readFields(entity.fieldInstances)
      const tags =
        __tags.length && !properties.some((own) => own.name === 'tags')
          ? [{ name: 'tags', ...typedValue(__tags) }]
          : []
      return makeObject({
        ...(id && { id }),
        name,
        class: name,
        ...(tile && { shape: 'tile', tile }),
        x: px[0] - __pivot[0] * width,
        y: px[1] - __pivot[1] * height + (tile ? height : 0),
        width,
        height,
        properties: [...properties, ...tags],
      })
    },
  )
}
