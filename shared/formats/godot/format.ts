import { localBox, localOutline } from '../../drawing/object-shape.ts'
import { geometryOf } from '../../geometry/orientations.ts'
import { eachPainted } from '../../level/cells.ts'
import { movedTo } from '../../geometry/moved.ts'
import type { Layer, TileLayer } from '../../level/layer.ts'
import { picturesOf, tilesetAt, type Level } from '../../level/level.ts'
import { withIntegerIds } from '../../level/numbers.ts'
import type { LevelObject } from '../../level/object.ts'
import type { Picture } from '../../level/picture.ts'
import {
  FLIP_DIAGONAL,
  FLIP_X,
  FLIP_Y,
  slotOf,
  tileIdOf,
  TURN_HEX,
  withoutFlags,
} from '../../level/tile-cell.ts'
import { tileArt } from '../../level/tileset.ts'
import { messages } from '../../messages/message.ts'
import type { Exported, Writing } from '../format.ts'
import type { Notes } from '../notes.ts'
import { Output, pathFrom } from '../output.ts'
import { colour, metadata, polygon, quoted, section, vector, type Fields } from './text.ts'
import { gridFields, writeTileSet, type AtlasTile } from './tile-set.ts'

const { refuse } = messages({
  'godot-range': {
    en: 'Godot holds cells from −32768 to 32767, and layer "{layer}" has one at ({x}, {y}).',
    zh: 'Godot 的格子坐标范围是 −32768 到 32767，而图层“{layer}”在 ({x}, {y}) 有格子。',
  },
})

function tileData(level: Level, layer: TileLayer, tiles: Map<number, AtlasTile>, notes: Notes): string {
  const { sixfold } = geometryOf(level)
  const words = (...values: number[]) =>
    values.map((value) => `${value & 255}, ${(value >> 8) & 255}`).join(', ')
  const cells = [words(0)]
  eachPainted(level, layer.id, (x, y, cell) => {
    if (Math.min(x, y) < -32768 || Math.max(x, y) > 32767)
      throw refuse('godot-range', { layer: layer.name, x, y })
    const tile = tiles.get(withoutFlags(cell))
    if (!tile) return notes.lose('strayTiles', layer.name)
    if (sixfold && cell & (FLIP_DIAGONAL | TURN_HEX)) notes.lose('flips', layer.name)
    const flags =
      (cell & FLIP_X ? 0x1000 : 0) |
      (cell & FLIP_Y ? 0x2000 : 0) |
      (cell & FLIP_DIAGONAL && !sixfold ? 0x4000 : 0)
    cells.push(words(x, y, tile.source, tile.x, tile.y, flags))
  })
  return `PackedByteArray(${cells.join(', ')})`
}

class Scene {
  readonly nodes: string[] = []
  private readonly paths = new Set<string>()

  constructor(
    private readonly level: Level,
    private readonly textureOf: (picture: Picture) => string,
    private readonly tiles: Map<number, AtlasTile>,
    private readonly notes: Notes,
  ) {}

  /** Returns the node's path. Names are made legal, and unique among their siblings. */
  add(name: string, type: string, parent: string | undefined, fields: Fields): string {
    const legal = name.replace(/[.:@/"%\\\p{Cc}]/gu, '_').trim() || type
    const own = this.paths.has(`${parent}/${legal}`) ? `${legal}_${this.paths.size}` : legal
    this.paths.add(`${parent}/${own}`)
    this.nodes.push(
      section(`node name=${quoted(own)} type="${type}"${parent ? ` parent=${quoted(parent)}` : ''}`, fields),
    )
    return parent === undefined ? '.' : parent === '.' ? own : `${parent}/${own}`
  }

  layer(layer: Layer, parent: string): void {
    const { level, notes } = this
    if (layer.type === 'value') return notes.lose('value', layer.name)
    if (
      layer.parallaxX !== 1 ||
      layer.parallaxY !== 1 ||
      (layer.type === 'image' && (layer.repeatX || layer.repeatY))
    )
      notes.lose('parallax', layer.name)
    const shift = layer.type === 'tile' ? gridFields(level).shift : { x: 0, y: 0 }
    const fields = {
      visible: layer.visible ? undefined : false,
      modulate: (layer.tint ?? layer.opacity < 1) ? colour(layer.tint, layer.opacity) : undefined,
      position: vector({ x: layer.offsetX + shift.x, y: layer.offsetY + shift.y }),
      ...metadata(layer),
    }
    if (layer.type === 'tile') {
      const data = {
        tile_map_data: tileData(level, layer, this.tiles, notes),
        tile_set: 'SubResource("tiles")',
      }
      this.add(layer.name, 'TileMapLayer', parent, {
        ...fields,
        y_sort_enabled: level.orientation === 'orthogonal' ? undefined : true,
        ...data,
      })
    } else if (layer.type === 'image') {
      this.add(layer.name, 'Sprite2D', parent, {
        ...fields,
        texture: layer.picture && this.textureOf(layer.picture),
        centered: false,
      })
    } else {
      const path = this.add(layer.name, 'Node2D', parent, fields)
      if (layer.type === 'group') for (const inner of layer.layers) this.layer(inner, path)
      else for (const object of layer.objects) this.object(object, path)
    }
  }

  private object(object: LevelObject, parent: string): void {
    const { level } = this
    const { name, tile = 0, text, shape } = object
    const geometry = geometryOf(level)
    const box = localBox(level, object)
    const tileset = tile ? tilesetAt(level, slotOf(tile)) : undefined
    const art = tileset && tileArt(tileset, tileIdOf(tile))
    const area = !art && !text && shape !== 'point' && shape !== 'polyline' && box.width * box.height > 0
    const path = this.add(name || object.class || 'Object', area ? 'Area2D' : 'Marker2D', parent, {
      visible: object.visible ? undefined : false,
      position: vector(geometry.objectToPixel(object)),
      rotation: (object.rotation * Math.PI) / 180 || undefined,
      'metadata/id': object.number,
      ...metadata(object),
    })
    const outline = polygon(localOutline(object, box).map((at) => geometry.objectToPixel(at)))
    if (area) this.add('Shape', 'CollisionPolygon2D', path, { polygon: outline })
    if (shape === 'polyline') this.add('Line', 'Line2D', path, { visible: false, points: outline })
    if (text)
      this.add('Text', 'Label', path, {
        modulate: colour(text.colour),
        'theme_override_font_sizes/font_size': Math.round(text.pixelSize),
        text: quoted(text.text),
      })
    if (!art) return
    const { x, y, width, height } = art.rect
    this.add('Sprite', 'Sprite2D', path, {
      position: vector(box),
      scale: vector({ x: box.width / width, y: box.height / height }),
      texture: this.textureOf(art.picture),
      centered: false,
      flip_h: !!(tile & FLIP_X),
      flip_v: !!(tile & FLIP_Y),
      region_enabled: true,
      region_rect: `Rect2(${x}, ${y}, ${width}, ${height})`,
    })
  }
}

export async function write(writing: Writing): Promise<Exported> {
  const level = withIntegerIds(writing.level.bounds ? movedTo(writing.level) : writing.level)
  const output = new Output(writing)
  const paths = new Map<string, number>()
  const textures = new Map<Picture, string>()
  for (const picture of picturesOf(level)) {
    const path = pathFrom(writing.path, await output.picture(picture))
    if (!paths.has(path)) paths.set(path, paths.size + 1)
    textures.set(picture, `ExtResource("${paths.get(path)}")`)
  }
  const textureOf = (picture: Picture) => textures.get(picture)!
  const tileSet = writeTileSet(level, textureOf, output.notes)
  const scene = new Scene(level, textureOf, tileSet.tiles, output.notes)
  const root = scene.add(level.name, 'Node2D', undefined, { texture_filter: 1, ...metadata(level) })
  for (const layer of level.layers) scene.layer(layer, root)
  return output.finish([
    section(`gd_scene load_steps=${paths.size + tileSet.text.length + 1} format=3`),
    ...[...paths].map(([path, id]) =>
      section(`ext_resource type="Texture2D" path=${quoted(path)} id="${id}"`),
    ),
    ...tileSet.text,
    ...scene.nodes,
  ])
}
