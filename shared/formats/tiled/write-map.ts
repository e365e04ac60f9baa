import { normalize } from 'pathe'
import * as z from 'zod/mini'
import { chunkRect, readRect } from '../../level/cells.ts'
import { allObjects } from '../../level/extent.ts'
import { movedTo } from '../../geometry/moved.ts'
import { allLayers, type Layer, type TileLayer } from '../../level/layer.ts'
import { picturesOf, type Level } from '../../level/level.ts'
import { numbersFor } from '../../level/numbers.ts'
import type { LevelObject } from '../../level/object.ts'
import type { Picture } from '../../level/picture.ts'
import { union, type Rect } from '../../level/rect.ts'
import { flagsOf, slotOf, tileIdOf } from '../../level/tile-cell.ts'
import type { Tileset } from '../../level/tileset.ts'
import { UserError } from '../../messages/message.ts'
import type { Exported, Writing } from '../format.ts'
import { refuse } from '../messages.ts'
import { Output } from '../output.ts'
import { eachRow, enforceDense } from '../rows.ts'
import { writeProperties, type WriteStyle } from './annotations.ts'
import { GidRows, packGids } from './write-cells.ts'
import { tiledSourceOf, fieldsAsWritten, UNLISTED, type Style } from './tiled-source.ts'
import { fitsTemplate, writeObject, type Instance } from './objects.ts'
import { placePictures, placeTileset, textOf } from './place-tileset.ts'
import { readTemplate } from './read-template.ts'
import { writeColour, type Shape } from './shape.ts'
import { imageFields, numbering } from './write-tileset.ts'

const chunkSide = z._default(z.int().check(z.gte(4), z.lte(256)), 16)
const settingsSchema = z.object({ chunksize: z.object({ width: chunkSide, height: chunkSide }) })

class MapWriter {
  readonly output: Output
  readonly style: Style
  private readonly level: Level
  private readonly sameDialect: boolean
  private readonly writeStyle: WriteStyle
  private readonly layerNumbers
  private readonly objectNumbers
  private readonly slots = new Map<number, { firstgid: number; idOf(id: number): number | undefined }>()
  private readonly templates = new Map<string, Instance | undefined>()
  private readonly used = new Set<number>()
  private pictureName = (picture: Picture) => picture.path

  constructor(
    private readonly writing: Writing,
    dialect: Style['dialect'],
  ) {
    const tileLayers = allLayers(writing.level).filter(({ type }) => type === 'tile')
    if (writing.level.bounds) enforceDense(writing.level.bounds, tileLayers.length)
    const level = (this.level = writing.level.bounds ? movedTo(writing.level) : writing.level)
    const { style } = tiledSourceOf(level)
    this.output = new Output(writing)
    this.sameDialect = style?.dialect === dialect
    this.style = style && this.sameDialect ? style : { dialect, classKey: style?.classKey }
    this.layerNumbers = numbersFor(allLayers(level), level.nextNumbers?.layer)
    this.objectNumbers = numbersFor(allObjects(level), level.nextNumbers?.object)
    const numberOf = (id: string) =>
      this.objectNumbers.numbers.get(id) ?? Number(/^o(\d+)$/.exec(id)?.[1] ?? 0)
    this.writeStyle = { xml: dialect === 'xml', classKey: !!this.style.classKey, numberOf }
  }

  async map(): Promise<Shape> {
    const { level, writeStyle, output, writing } = this
    const { raw } = tiledSourceOf(level)
    const tilesets = await this.tilesets()
    await this.findTemplates()
    const namesFrom = await placePictures(
      picturesOf({ tilesets: [], layers: level.layers }),
      output,
      writing.path,
    )
    this.pictureName = namesFrom(writing.path)
    const staggered = level.orientation === 'staggered' || level.orientation === 'hexagonal'
    const layers = this.layers(level.layers)
    const fields = {
      version: raw?.version ?? '1.10',
      tiledversion: raw?.tiledversion,
      class: level.class,
      orientation: level.orientation,
      renderorder: level.renderOrder,
      compressionlevel: raw?.compressionlevel ?? (writeStyle.xml ? undefined : -1),
      ...this.size,
      tilewidth: level.tileWidth,
      tileheight: level.tileHeight,
      infinite: !level.bounds,
      hexsidelength: level.orientation === 'hexagonal' ? level.hexSide : undefined,
      staggeraxis: staggered ? level.staggerAxis : undefined,
      staggerindex: staggered ? level.staggerIndex : undefined,
      parallaxoriginx: level.parallaxOriginX,
      parallaxoriginy: level.parallaxOriginY,
      backgroundcolor: writeColour(level.background),
      nextlayerid: this.layerNumbers.next,
      nextobjectid: this.objectNumbers.next,
      type: 'map',
      properties: writeProperties(level.properties, writeStyle),
      tilesets: tilesets.filter((_, i) => this.isListed(level.tilesets[i]!)),
      layers,
    }
    const written = fieldsAsWritten(fields, raw, this.sameDialect)
    return level.bounds ? written : { ...written, infinite: true }
  }

  /** A tileset that came only with a template stays out of the map until the map itself uses it. */
  private isListed(tileset: Tileset): boolean {
    return (tiledSourceOf(tileset).firstgid ?? 0) < UNLISTED || this.used.has(tileset.slot)
  }

  private get size() {
    const size = this.level.bounds ?? tiledSourceOf(this.level).raw
    return { width: size?.width ?? 32, height: size?.height ?? 32 }
  }

  private async tilesets(): Promise<Shape[]> {
    const { tilesets: wanted = this.sameDialect || this.writeStyle.xml ? 'kept' : 'embedded' } =
      this.writing.options
    if (!['kept', 'embedded', 'external'].includes(wanted))
      throw refuse('bad-option', { option: 'tilesets', expected: 'embedded | external' })
    const entries: Shape[] = []
    let free = 1
    for (const tileset of this.level.tilesets) {
      const tiledSource = tiledSourceOf(tileset)
      const { idOf, span } = numbering(tileset)
      const missing = tiledSource.digest === 'missing'
      const firstgid =
        tiledSource.firstgid && tiledSource.firstgid < UNLISTED && (tiledSource.firstgid >= free || missing)
          ? tiledSource.firstgid
          : free
      const nextKnown = this.level.tilesets
        .map(tiledSourceOf)
        .find((other) => (other.firstgid ?? 0) > firstgid)?.firstgid
      free = missing && nextKnown ? Math.min(nextKnown, firstgid + span) : firstgid + Math.max(1, span)
      this.slots.set(tileset.slot, { firstgid, idOf })
      const external = wanted === 'kept' ? tiledSource.path !== undefined : wanted === 'external'
      entries.push({
        firstgid,
        ...(await placeTileset(tileset, this.writing, this.output, this.writeStyle, external)),
      })
    }
    return entries
  }

  /** An object stays an instance only where its template is in place. */
  private async findTemplates(): Promise<void> {
    for (const path of new Set(
      allObjects(this.level).map((object) => object.source && tiledSourceOf(object).path),
    )) {
      const bytes = path && (await this.writing.files.read(this.output.resolve(path)))
      if (!path || !bytes) continue
      try {
        const { object, tile } = readTemplate(bytes, path)
        const tileset =
          tile && this.level.tilesets.find((one) => normalize(tiledSourceOf(one).path ?? '') === tile.path)
        const gid = tileset && ((this.slots.get(tileset.slot)!.firstgid + tile.id) | tile.flags) >>> 0
        this.templates.set(path, { path, template: { object, gid } })
      } catch (error) {
        if (!(error instanceof UserError)) throw error
      }
    }
  }

  private gidOf(cell: number, layer: string): number {
    const tileset = this.slots.get(slotOf(cell))
    const id = tileset?.idOf(tileIdOf(cell))
    if (tileset && id !== undefined && id >= 0) return ((tileset.firstgid + id) | flagsOf(cell)) >>> 0
    this.output.notes.lose('strayTiles', layer)
    return 0
  }

  private object(object: LevelObject, layer: string): Shape {
    const { path, digest } = object.source ? tiledSourceOf(object) : {}
    let instance = path === undefined ? undefined : digest === 'missing' ? { path } : this.templates.get(path)
    if (instance?.template && !fitsTemplate(object, instance.template.object)) instance = undefined
    if (path && !instance) this.output.notes.lose('templates', path)
    const gid = object.tile ? this.gidOf(object.tile, layer) || undefined : undefined
    const shape = writeObject(object, this.writeStyle.numberOf(object.id), gid, this.writeStyle, instance)
    if (shape.gid) this.used.add(slotOf(object.tile!))
    return shape
  }

  /** The rectangles of an infinite layer that hold something, in Tiled's order. */
  private chunksOf(layer: string): Rect[] {
    const { cells } = this.level
    const { width, height } = settingsSchema.safeParse(tiledSourceOf(this.level).raw?.editorsettings).data
      ?.chunksize ?? { width: 16, height: 16 }
    const rects = new Map<string, Rect>()
    for (const ours of Array.from(cells.keys(layer), chunkRect)) {
      for (let y = Math.floor(ours.y / height) * height; y < ours.y + ours.height; y += height) {
        for (let x = Math.floor(ours.x / width) * width; x < ours.x + ours.width; x += width)
          rects.set(`${x} ${y}`, { x, y, width, height })
      }
    }
    return [...rects.values()]
      .filter((rect) => readRect(cells, layer, rect).some(Boolean))
      .sort((a, b) => a.y - b.y || a.x - b.x)
  }

  private cells(layer: TileLayer): Shape {
    const { level, writeStyle } = this
    const raw = this.sameDialect ? tiledSourceOf(layer).raw : undefined
    const asked = this.writing.options.encoding ?? (raw?.compression || raw?.encoding)
    const kind = ['csv', 'xml', 'base64', 'zlib', 'gzip', 'zstd'].find((name) => name === (asked ?? 'csv'))
    if (!kind) throw refuse('bad-option', { option: 'encoding', expected: 'csv | base64 | zlib | gzip' })
    if (kind === 'zstd') this.output.notes.lose('zstd', layer.name)
    const plain = kind === 'csv' || kind === 'xml'
    const compression = plain ? undefined : kind === 'base64' ? '' : kind === 'gzip' ? kind : 'zlib'
    const known = new Uint32Array(1 << 20)
    const gidOf = (cell: number) => {
      this.used.add(slotOf(cell))
      return this.gidOf(cell, layer.name)
    }
    const toGids = (row: Uint32Array) => {
      for (let i = 0; i < row.length; i++) {
        const cell = row[i]!
        if (cell) row[i] = cell < known.length ? (known[cell] ||= gidOf(cell)) : gidOf(cell)
      }
      return row
    }
    const data = (rect: Rect) => {
      function* rows() {
        for (const row of eachRow(level.cells, layer.id, rect)) yield toGids(row)
      }
      return compression === undefined
        ? new GidRows(rows)
        : packGids(rows(), rect.width * rect.height, compression)
    }
    // Rows are read after the notes have been handed over, so look for strays now.
    for (const key of plain ? level.cells.keys(layer.id) : [])
      toGids(level.cells.chunk(layer.id, key)!.slice())
    const head = { encoding: plain ? (writeStyle.xml ? kind : raw?.encoding) : 'base64', compression }
    if (level.bounds)
      return { ...this.size, ...head, data: data(level.bounds), startx: undefined, starty: undefined }
    const rects = this.chunksOf(layer.id)
    const {
      x: startx = 0,
      y: starty = 0,
      ...size
    } = rects.reduce<Rect | undefined>(union, undefined) ?? { width: 0, height: 0 }
    const { width = this.size.width, height = this.size.height } = raw ?? {}
    const covers =
      raw?.startx === startx &&
      raw.starty === starty &&
      size.width <= Number(width) &&
      size.height <= Number(height)
    const box = writeStyle.xml
      ? { width, height, startx: undefined, starty: undefined }
      : { ...(covers ? { width, height } : size), startx, starty }
    return { ...box, ...head, chunks: rects.map((rect) => ({ ...rect, data: data(rect) })) }
  }

  private layers(layers: readonly Layer[]): Shape[] {
    const { writeStyle } = this
    return layers.flatMap((layer) => {
      if (layer.type === 'value') {
        this.output.notes.lose('value', layer.name)
        return []
      }
      const { raw } = tiledSourceOf(layer)
      const moved = layer.offsetX !== 0 || layer.offsetY !== 0
      const zero = writeStyle.xml ? undefined : 0
      const fields = {
        ...(layer.type === 'object' && { color: writeColour(layer.colour), draworder: layer.drawOrder }),
        id: this.layerNumbers.numbers.get(layer.id),
        name: layer.name,
        class: layer.class,
        type: { tile: 'tilelayer', object: 'objectgroup', image: 'imagelayer', group: 'group' }[layer.type],
        x: zero,
        y: zero,
        ...(layer.type === 'tile' && this.cells(layer)),
        visible: layer.visible,
        opacity: layer.opacity,
        tintcolor: writeColour(layer.tint),
        offsetx: layer.offsetX,
        offsety: layer.offsetY,
        parallaxx: layer.parallaxX,
        parallaxy: layer.parallaxY,
        ...(layer.type === 'image' && {
          repeatx: layer.repeatX,
          repeaty: layer.repeatY,
          ...imageFields(layer.picture, this.pictureName),
        }),
        ...(layer.type === 'image' && !layer.picture && !writeStyle.xml && { image: '' }),
        ...(layer.type === 'object' && {
          objects: layer.objects.map((object) => this.object(object, layer.name)),
        }),
        ...(layer.type === 'group' && { layers: this.layers(layer.layers) }),
        properties: writeProperties(layer.properties, writeStyle),
      }
      const always = [
        ...(writeStyle.xml ? [] : ['name', 'visible', 'opacity', 'draworder']),
        ...(moved ? ['offsetx', 'offsety'] : []),
      ]
      return [fieldsAsWritten(fields, raw, this.sameDialect, always)]
    })
  }
}

export async function writeMap(writing: Writing, dialect: Style['dialect']): Promise<Exported> {
  const writer = new MapWriter(writing, dialect)
  return writer.output.finish(textOf(await writer.map(), writer.style))
}
