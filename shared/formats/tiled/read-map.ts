import { normalize } from 'pathe'
import { CellGrid } from '../../level/cells.ts'
import { layerFieldsSchema, type Layer } from '../../level/layer.ts'
import { makeLevel, mapFieldsSchema } from '../../level/level.ts'
import { enforce, limits } from '../../level/limits.ts'
import type { LevelObject } from '../../level/object.ts'
import { flagsOf, tileCell, withoutFlags } from '../../level/tile-cell.ts'
import { makeSheet, makeTileset, type Tileset } from '../../level/tileset.ts'
import type { Imported, Reading } from '../format.ts'
import { Input } from '../input.ts'
import { stemOf } from '../output.ts'
import { check } from '../text.ts'
import { objectId, readAnnotations } from './annotations.ts'
import { readGids } from './read-cells.ts'
import { rawOf, asSource, UNLISTED, type Style } from './tiled-source.ts'
import { refuse } from './messages.ts'
import { readObject } from './objects.ts'
import { parseTiled } from './parse.ts'
import { readTemplate } from './read-template.ts'
import { readImage, readTileset } from './read-tileset.ts'
import { layerShape, mapShape, readColour, type LayerShape, type ObjectShape, type Shape } from './shape.ts'
import { digestOf } from './write-tileset.ts'

type Reference = Shape & { firstgid: number; source?: string }

class MapReader {
  readonly cells = new CellGrid()
  readonly input: Input
  private readonly ids = new Set<string>()
  private readonly templates = new Map<string, LevelObject | undefined>()
  /** By slot, how many tiles the map's cells need it to have. */
  private readonly reach: number[] = []
  private cellCount = 0

  constructor(
    private readonly reading: Reading,
    private readonly map: ReturnType<typeof mapShape.parse>,
    readonly references: Reference[],
  ) {
    this.input = new Input(reading)
  }

  async layers(list: unknown[], at: string, depth = 0): Promise<Layer[]> {
    enforce('nesting', depth)
    const layers: Layer[] = []
    for (const [i, raw] of list.entries()) layers.push(await this.layer(raw, `${at}[${i}]`, depth))
    return layers
  }

  async tileset({ firstgid, source, ...embedded }: Reference, slot: number, style: Style): Promise<Tileset> {
    const { input } = this
    const bytes = source === undefined ? undefined : await input.file(source)
    if (source !== undefined && !bytes) return this.placeholder(source, firstgid, slot)
    const file = bytes && parseTiled(bytes, source!, 'tileset')
    const shape = file?.shape ?? embedded
    const tileset = await readTileset(shape, slot, input, source ?? this.reading.path, source)
    const columns = tileset.sheet?.grids[0]?.columns
    const tiledSource = { firstgid, path: source, raw: rawOf(shape), style: file?.style ?? style, columns }
    return { ...tileset, source: asSource({ ...tiledSource, digest: file && digestOf(tileset) }) }
  }

  /** Stands in for a tileset that was not found, with room for every tile that the map uses. */
  private placeholder(path: string, firstgid: number, slot: number): Tileset {
    const { tilewidth: tileWidth, tileheight: tileHeight } = this.map
    const columns = Math.ceil(Math.sqrt(this.reach[slot] ?? 1))
    const side = (tile: number) => Math.min(columns * tile, limits.pictureSide)
    const picture = { path: '', width: side(tileWidth), height: side(tileHeight) }
    const sheet = makeSheet({ tileWidth, tileHeight }, { picture, margin: 0, spacing: 0 })
    const source = asSource({ firstgid, path, digest: 'missing' })
    return makeTileset({ slot, name: stemOf(path), tileWidth, tileHeight, sheet, source })
  }

  private cellOf(gid: number, layer: string): number {
    const number = withoutFlags(gid)
    if (number === 0) return 0
    let slot = -1
    this.references.forEach(({ firstgid }, i) => {
      if (firstgid <= number && firstgid >= (this.references[slot]?.firstgid ?? 0)) slot = i
    })
    const id = number - (this.references[slot]?.firstgid ?? -Infinity)
    if (id >= limits.tiles) throw refuse('no-tileset', { gid: number, layer })
    this.reach[slot] = Math.max(this.reach[slot] ?? 0, id + 1)
    return tileCell(slot, id, flagsOf(gid))
  }

  private readCells(shape: LayerShape, id: string): void {
    const { width = this.map.width, height = this.map.height, data, chunks } = shape
    const blank =
      data === undefined ||
      (this.map.infinite && (typeof data === 'string' ? data.trim() : data).length === 0)
    const known = new Uint32Array(1 << 16)
    for (const { data: cells = [], ...rect } of blank
      ? chunks
      : [{ x: shape.x, y: shape.y, width, height, data }]) {
      enforce('side', Math.max(rect.width, rect.height))
      enforce('cells', (this.cellCount += rect.width * rect.height))
      const values = readGids(cells, rect.width * rect.height, shape, this.reading.platform)
      for (let i = 0; i < values.length; i++) {
        const gid = values[i]!
        if (gid)
          values[i] =
            gid < known.length ? (known[gid] ||= this.cellOf(gid, shape.name)) : this.cellOf(gid, shape.name)
      }
      this.cells.writeRect(id, rect, values)
    }
  }

  /** Files do repeat their ids. The first to have one keeps it. */
  private unique(wanted: string): string {
    const id = this.ids.has(wanted) ? `${wanted}-${this.ids.size}` : wanted
    this.ids.add(id)
    return id
  }

  private async template(path: string): Promise<LevelObject | undefined> {
    if (this.templates.has(path)) return this.templates.get(path)
    const bytes = await this.input.file(path)
    const { object, tile } = bytes ? readTemplate(bytes, path) : {}
    if (object && tile) {
      let slot = this.references.findIndex(({ source }) => source && normalize(source) === tile.path)
      if (slot < 0)
        slot = this.references.push({ firstgid: UNLISTED + this.references.length, source: tile.path }) - 1
      object.tile = tileCell(slot, tile.id, tile.flags)
    }
    this.templates.set(path, object)
    return object
  }

  private async object(shape: ObjectShape, layer: string): Promise<LevelObject> {
    const template = shape.template ? await this.template(shape.template) : undefined
    const tile = shape.gid ? this.cellOf(shape.gid, layer) : undefined
    return readObject(shape, this.unique(objectId(shape.id ?? 0)), tile, this.reading.path, template)
  }

  private async layer(raw: unknown, at: string, depth: number): Promise<Layer> {
    const file = this.reading.path
    const shape = check(layerShape, raw, file, at)
    const image = shape.type === 'imagelayer'
    const given = {
      type: { tilelayer: 'tile', objectgroup: 'object', imagelayer: 'image', group: 'group' }[shape.type],
      id: this.unique(`l${shape.id ?? 0}`),
      number: shape.id,
      name: shape.name,
      visible: shape.visible,
      opacity: Math.max(0, Math.min(1, shape.opacity)),
      tint: shape.tintcolor?.startsWith('#') ? readColour(shape.tintcolor) : undefined,
      offsetX: shape.offsetx ?? (image ? shape.x : 0),
      offsetY: shape.offsety ?? (image ? shape.y : 0),
      parallaxX: shape.parallaxx,
      parallaxY: shape.parallaxy,
      colour: readColour(shape.color),
      drawOrder: shape.draworder,
      picture: await readImage(shape, this.input),
      repeatX: shape.repeatx,
      repeatY: shape.repeaty,
      ...readAnnotations(shape, file),
      source: asSource({ raw: rawOf(raw) }),
    }
    const fields = check(layerFieldsSchema, given, file, at)
    if (fields.type === 'group')
      return { ...fields, layers: await this.layers(shape.layers, `${at}.layers`, depth + 1) }
    if (fields.type === 'tile') this.readCells(shape, fields.id)
    if (fields.type !== 'object') return fields
    const objects: LevelObject[] = []
    for (const object of shape.objects) objects.push(await this.object(object, shape.name))
    return { ...fields, objects }
  }
}

export async function readMap(reading: Reading): Promise<Imported> {
  const { path, bytes } = reading
  const { shape, style } = parseTiled(bytes, path, 'map')
  const map = check(mapShape, shape, path)
  if (!mapFieldsSchema.shape.orientation.safeParse(map.orientation).success)
    throw refuse('orientation', { name: map.orientation })
  if (!map.infinite) enforce('side', Math.max(map.width, map.height))
  enforce('tilesets', map.tilesets.length)
  const reader = new MapReader(
    reading,
    map,
    map.tilesets.map((one, i) => ({ ...(shape.tilesets as Shape[])[i], ...one })),
  )
  const layers = await reader.layers(map.layers, 'layers')
  const tilesets: Tileset[] = []
  for (const [slot, reference] of reader.references.entries())
    tilesets.push(await reader.tileset(reference, slot, style))
  const fields = {
    name: stemOf(path),
    orientation: map.orientation,
    staggerAxis: map.staggeraxis,
    staggerIndex: map.staggerindex,
    hexSide: map.hexsidelength,
    renderOrder: map.renderorder,
    tileWidth: map.tilewidth,
    tileHeight: map.tileheight,
    bounds: map.infinite ? null : { x: 0, y: 0, width: map.width, height: map.height },
    background: readColour(map.backgroundcolor),
    parallaxOriginX: map.parallaxoriginx,
    parallaxOriginY: map.parallaxoriginy,
    nextNumbers: { layer: map.nextlayerid, object: map.nextobjectid },
    ...readAnnotations(map, path),
    source: asSource({ style, raw: rawOf(shape) }),
  }
  return reader.input.finish(
    makeLevel({ ...check(mapFieldsSchema, fields, path), tilesets, layers, cells: reader.cells }),
  )
}
