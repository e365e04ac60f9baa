import { pictureHash, type Picture } from '../../level/picture.ts'
import { gridOf, tilePosition, type Tileset } from '../../level/tileset.ts'
import { writeProperties, type WriteStyle } from './annotations.ts'
import { tiledSourceOf, fieldsAsWritten } from './tiled-source.ts'
import { writeObject } from './objects.ts'
import { writeColour, type Shape } from './shape.ts'

/** Tiled numbers a sheet row by row as its picture is now. Ours keep their ids when the picture changes. */
export function numbering(tileset: Tileset) {
  const { sheet, tiles } = tileset
  const { columns, rows } = sheet ? gridOf(tileset, sheet) : { columns: 0, rows: 0 }
  const unchanged = !sheet || (sheet.grids.length === 1 && sheet.grids[0]!.columns === columns)
  /** Undefined for a tile that a narrower picture no longer has. */
  const idOf = (id: number): number | undefined => {
    const at = unchanged ? undefined : tilePosition(sheet, id)
    return unchanged ? id : at && at.x < columns ? at.y * columns + at.x : undefined
  }
  const span = tiles.reduce((most, { id }) => Math.max(most, (idOf(id) ?? 0) + 1), columns * rows)
  return { idOf, columns, count: sheet ? columns * rows : tiles.length, span }
}

export const imageFields = (picture: Picture | undefined, path: (picture: Picture) => string): Shape => ({
  image: picture && path(picture),
  transparentcolor: writeColour(picture?.colourKey),
  imagewidth: picture?.width || undefined,
  imageheight: picture?.height || undefined,
})

export function writeTileset(
  tileset: Tileset,
  writeStyle: WriteStyle,
  path: (picture: Picture) => string,
): Shape {
  const { idOf, columns, count } = numbering(tileset)
  const { sheet, offsetX: x, offsetY: y } = tileset
  const { raw, style } = tiledSourceOf(tileset)
  const some = <Item>(items: Item[]) => (items.length ? items : undefined)
  const renumbered = <Item extends { id: number }>(items: readonly Item[]) =>
    items.flatMap((item) => (idOf(item.id) === undefined ? [] : [{ ...item, id: idOf(item.id)! }]))
  const icon = (tile: number | undefined) => (tile === undefined ? -1 : (idOf(tile) ?? -1))
  const tiles = renumbered(tileset.tiles).map(({ id, crop, picture, collision, ...tile }) => ({
    id,
    ...fieldsAsWritten(
      { [writeStyle.classKey ? 'class' : 'type']: tile.class, probability: tile.probability },
      undefined,
      false,
    ),
    ...crop,
    ...imageFields(picture, path),
    properties: writeProperties(tile.properties, writeStyle),
    objectgroup: some(collision) && {
      type: 'objectgroup',
      draworder: 'index',
      ...(!writeStyle.xml && { name: '', opacity: 1, visible: true, x: 0, y: 0 }),
      objects: collision.map((object, i) =>
        writeObject(object, object.number ?? i + 1, undefined, writeStyle),
      ),
    },
    animation: some(
      tile.animation.map((frame) => ({ tileid: idOf(frame.tile) ?? id, duration: frame.milliseconds })),
    ),
  }))
  const wangsets = tileset.wangSets.map((set) => ({
    name: set.name,
    class: set.class || undefined,
    type: set.type,
    tile: icon(set.tile),
    colors: set.terrains.map((terrain) => ({
      name: terrain.name,
      class: terrain.class || undefined,
      color: writeColour(terrain.colour),
      tile: icon(terrain.tile),
      probability: terrain.probability,
      properties: writeProperties(terrain.properties, writeStyle),
    })),
    wangtiles: renumbered(set.tiles)
      .sort((a, b) => a.id - b.id)
      .map(({ id, wang }) => ({ tileid: id, wangid: wang })),
    properties: writeProperties(set.properties, writeStyle),
  }))
  const fields = {
    version: undefined,
    tiledversion: undefined,
    type: undefined,
    name: tileset.name,
    class: tileset.class,
    tilewidth: tileset.tileWidth,
    tileheight: tileset.tileHeight,
    spacing: sheet?.spacing ?? raw?.spacing ?? 0,
    margin: sheet?.margin ?? raw?.margin ?? 0,
    tilecount: count,
    columns: sheet ? columns : (raw?.columns ?? 0),
    objectalignment: tileset.objectAlignment,
    tilerendersize: tileset.renderSize,
    fillmode: tileset.fillMode,
    ...imageFields(sheet?.picture, path),
    tileoffset: x || y ? { x, y } : undefined,
    properties: writeProperties(tileset.properties, writeStyle),
    tiles: some(tiles),
    wangsets: some(wangsets),
  }
  const sameDialect = style?.dialect === (writeStyle.xml ? 'xml' : 'json')
  return fieldsAsWritten(fields, raw, sameDialect, writeStyle.xml ? ['name'] : ['name', 'spacing', 'margin'])
}

/** Equal for tilesets that mean the same, however they were written and wherever their pictures are. */
export function digestOf(tileset: Tileset): string {
  const writeStyle = { xml: true, classKey: false, numberOf: () => 0 }
  const shape = writeTileset({ ...tileset, source: undefined }, writeStyle, ({ hash }) => hash ?? '')
  return pictureHash(new TextEncoder().encode(JSON.stringify(shape)))
}
