import { shapeOf } from '../../drawing/object-shape.ts'
import { geometryOf } from '../../geometry/orientations.ts'
import type { Level } from '../../level/level.ts'
import type { Picture } from '../../level/picture.ts'
import { plainProperties } from '../../level/properties.ts'
import type { Point } from '../../level/rect.ts'
import { tileCell } from '../../level/tile-cell.ts'
import { gridOf, tileArt, tileIdAt, tileOf, type Tileset } from '../../level/tileset.ts'
import type { Notes } from '../notes.ts'
import { polygon, section, vector, type Fields } from './text.ts'

export interface AtlasTile extends Point {
  source: number
}

/** Godot's shape, layout and size for the grid, and how far its pixels are from ours. */
export function gridFields(level: Level): { fields: Fields; shift: Point } {
  const geometry = geometryOf(level)
  const { width, height } = geometry
  const sized = (x: number, y: number) => ({
    tile_size: vector({ x: Math.round(x), y: Math.round(y) }, 'Vector2i'),
  })
  if (level.orientation === 'orthogonal') return { fields: sized(width, height), shift: { x: 0, y: 0 } }
  if (level.orientation === 'isometric') {
    return {
      fields: { tile_shape: 1, tile_layout: 5, ...sized(width, height) },
      shift: { x: -width / 2, y: 0 },
    }
  }
  // Godot always overlaps lines of hexagons by a quarter, so the size is chosen to give our spacing.
  const columns = level.staggerAxis === 'x'
  const pitch = columns ? geometry.origin(1, 0).x : geometry.origin(0, 1).y
  const across = pitch / (geometry.sixfold ? 0.75 : 0.5)
  const size = columns ? { x: across, y: height } : { x: width, y: across }
  return {
    fields: {
      tile_shape: geometry.sixfold ? 3 : 1,
      tile_layout: level.staggerIndex === 'odd' ? 0 : 1,
      tile_offset_axis: Number(columns),
      ...sized(size.x, size.y),
    },
    shift: { x: (width - size.x) / 2, y: (height - size.y) / 2 },
  }
}

/** The TileSet and its sources: one for a sheet, and one for each picture of a collection. */
export function writeTileSet(level: Level, textureOf: (picture: Picture) => string, notes: Notes) {
  const tiles = new Map<number, AtlasTile>()
  const sources: string[] = []
  const flat: Level = { ...level, orientation: 'orthogonal' }
  const addSource = (tileset: Tileset, places: { id: number; x: number; y: number }[]) => {
    const art = places[0] && tileArt(tileset, places[0].id)
    if (!art) return
    const { x: left, y: top, width, height } = art.rect
    const origin = {
      x: Math.round((level.tileWidth - width) / 2 - tileset.offsetX),
      y: Math.round((height - level.tileHeight) / 2 - tileset.offsetY),
    }
    const fields: Fields = {
      texture: textureOf(art.picture),
      margins: vector({ x: left, y: top }, 'Vector2i'),
      separation: vector({ x: tileset.sheet?.spacing ?? 0, y: tileset.sheet?.spacing ?? 0 }, 'Vector2i'),
      texture_region_size: vector({ x: width, y: height }, 'Vector2i'),
    }
    for (const { id, x, y } of places) {
      const [key, tile] = [`${x}:${y}/0`, tileOf(tileset, id)]
      tiles.set(tileCell(tileset.slot, id), { source: sources.length, x, y })
      fields[key] = 0
      if (origin.x || origin.y) fields[`${key}/texture_origin`] = vector(origin, 'Vector2i')
      const outlines = tile?.collision
        .map((object) => shapeOf(flat, object).outline)
        .filter(({ length }) => length > 2)
      outlines?.forEach((outline, i) => {
        const centred = outline.map((at) => ({
          x: at.x - width / 2 - origin.x,
          y: at.y - height / 2 - origin.y,
        }))
        fields[`${key}/physics_layer_0/polygon_${i}/points`] = polygon(centred)
      })
      if (tile?.properties.length)
        fields[`${key}/custom_data_0`] = JSON.stringify(plainProperties(tile.properties))
      if (tile?.animation.length) notes.lose('animations', tileset.name)
    }
    if (art.picture.colourKey) notes.lose('colourKeys', art.picture.path)
    sources.push(section(`sub_resource type="TileSetAtlasSource" id="source_${sources.length}"`, fields))
  }
  for (const tileset of level.tilesets) {
    const { sheet } = tileset
    notes.lose('terrains', ...tileset.wangSets.map(({ name }) => name))
    if (!sheet) {
      for (const { id } of tileset.tiles) addSource(tileset, [{ id, x: 0, y: 0 }])
      continue
    }
    const { columns, rows } = gridOf(tileset, sheet)
    const places = Array.from({ length: columns * rows }, (_, i) => ({
      x: i % columns,
      y: Math.floor(i / columns),
    }))
    addSource(
      tileset,
      places.map((at) => ({ ...at, id: tileIdAt(sheet, at.x, at.y)! })),
    )
  }
  const tileSet = section('sub_resource type="TileSet" id="tiles"', {
    ...gridFields(level).fields,
    'physics_layer_0/collision_layer': 1,
    'custom_data_layer_0/name': '"properties"',
    'custom_data_layer_0/type': 27,
    ...Object.fromEntries(sources.map((_, i) => [`sources/${i}`, `SubResource("source_${i}")`])),
  })
  return { tiles, text: [...sources, tileSet] }
}
