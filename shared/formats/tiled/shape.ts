import * as z from 'zod/mini'
import { flag, list, number, text } from '../../level/properties.ts'

/* Tiled's JSON. XML files are brought into the same shape, so everything past here is written once. */

const count = (fallback = 0) => z._default(z.int().check(z.gte(0)), fallback)
const optional = z.optional
const colour = optional(z.string().check(z.regex(/^(#?([0-9a-f]{2}){3,4})?$/i)))

export const propertyShape = z.object({
  name: text,
  type: z._default(
    z.enum(['string', 'int', 'float', 'bool', 'color', 'file', 'object', 'class', 'list']),
    'string',
  ),
  propertytype: optional(z.string()),
  value: optional(z.unknown()),
  /** XML gives each member of a class its type, and JSON does not. */
  members: optional(z.array(z.unknown())),
})

const annotated = {
  class: optional(z.string()),
  /** Before Tiled 1.2, JSON had an object of names and values. */
  properties: z._default(z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]), []),
}

const points = optional(z.array(z.object({ x: z.number(), y: z.number() })))

/** No defaults: what an instance leaves out comes from its template. */
const objectShape = z.object({
  id: optional(z.int().check(z.gte(0))),
  template: optional(z.string()),
  name: optional(z.string()),
  type: optional(z.string()),
  gid: optional(z.uint32()),
  x: optional(z.number()),
  y: optional(z.number()),
  width: optional(z.number()),
  height: optional(z.number()),
  rotation: optional(z.number()),
  opacity: optional(z.number()),
  visible: optional(z.boolean()),
  ellipse: optional(z.boolean()),
  capsule: optional(z.boolean()),
  point: optional(z.boolean()),
  polygon: points,
  polyline: points,
  text: optional(
    z.object({
      text,
      fontfamily: z._default(z.string(), 'sans-serif'),
      pixelsize: number(16),
      color: colour,
      wrap: flag(false),
      bold: flag(false),
      italic: flag(false),
      underline: flag(false),
      strikeout: flag(false),
      kerning: flag(true),
      halign: z._default(z.enum(['left', 'center', 'right', 'justify']), 'left'),
      valign: z._default(z.enum(['top', 'center', 'bottom']), 'top'),
    }),
  ),
  ...annotated,
})

const image = {
  image: optional(z.string()),
  /** A picture held in the file, as base64. */
  imagedata: optional(z.string()),
  imagewidth: count(),
  imageheight: count(),
  transparentcolor: colour,
}

const data = optional(
  z.custom<string | unknown[]>((value) => typeof value === 'string' || Array.isArray(value)),
)

export const layerShape = z.object({
  type: z.enum(['tilelayer', 'objectgroup', 'imagelayer', 'group']),
  id: optional(z.int().check(z.gte(0))),
  name: text,
  x: number(0),
  y: number(0),
  width: optional(z.int().check(z.gte(0))),
  height: optional(z.int().check(z.gte(0))),
  visible: flag(true),
  opacity: number(1),
  tintcolor: colour,
  offsetx: optional(z.number()),
  offsety: optional(z.number()),
  parallaxx: number(1),
  parallaxy: number(1),
  encoding: optional(z.enum(['csv', 'base64', 'xml'])),
  compression: z._default(z.enum(['', 'zlib', 'gzip', 'zstd']), ''),
  data,
  chunks: list(z.object({ x: z.int(), y: z.int(), width: count(), height: count(), data })),
  color: colour,
  draworder: z._default(z.enum(['topdown', 'index']), 'topdown'),
  objects: list(objectShape),
  repeatx: flag(false),
  repeaty: flag(false),
  layers: list(z.unknown()),
  ...image,
  ...annotated,
})

const terrain = z.object({
  name: text,
  color: colour,
  tile: number(-1),
  probability: number(1),
  ...annotated,
})

export const tilesetShape = z.object({
  name: text,
  tilewidth: z.int().check(z.gte(0)),
  tileheight: z.int().check(z.gte(0)),
  spacing: count(),
  margin: count(),
  tilecount: count(),
  columns: count(),
  objectalignment: optional(z.string()),
  tilerendersize: optional(z.enum(['tile', 'grid'])),
  fillmode: optional(z.enum(['stretch', 'preserve-aspect-fit'])),
  tileoffset: optional(z.object({ x: number(0), y: number(0) })),
  terrains: list(terrain),
  tiles: list(
    z.object({
      id: count(),
      type: optional(z.string()),
      probability: number(1),
      x: count(),
      y: count(),
      width: count(),
      height: count(),
      terrain: optional(z.array(z.int())),
      animation: list(z.object({ tileid: count(), duration: count() })),
      objectgroup: optional(z.object({ objects: list(objectShape) })),
      ...image,
      ...annotated,
    }),
  ),
  wangsets: list(
    z.object({
      name: text,
      type: optional(z.enum(['corner', 'edge', 'mixed'])),
      tile: number(-1),
      colors: list(terrain),
      edgecolors: list(terrain),
      cornercolors: list(terrain),
      wangtiles: list(z.object({ tileid: count(), wangid: z.array(z.int()).check(z.length(8)) })),
      ...annotated,
    }),
  ),
  ...image,
  ...annotated,
})

const referenceShape = z.looseObject({
  firstgid: z.int().check(z.gte(1)),
  source: optional(z.string()),
})

export const templateShape = z.object({ tileset: optional(referenceShape), object: objectShape })

const side = z.int().check(z.gte(1))

export const mapShape = z.object({
  orientation: z._default(z.string(), 'orthogonal'),
  renderorder: optional(z.enum(['right-down', 'right-up', 'left-down', 'left-up'])),
  width: count(),
  height: count(),
  tilewidth: side,
  tileheight: side,
  infinite: flag(false),
  hexsidelength: count(),
  staggeraxis: optional(z.enum(['x', 'y'])),
  staggerindex: optional(z.enum(['odd', 'even'])),
  parallaxoriginx: number(0),
  parallaxoriginy: number(0),
  backgroundcolor: colour,
  nextlayerid: count(1),
  nextobjectid: count(1),
  tilesets: list(referenceShape),
  layers: z.array(z.unknown()),
  ...annotated,
})

export type ObjectShape = z.output<typeof objectShape>
export type LayerShape = z.output<typeof layerShape>
export type TilesetShape = z.output<typeof tilesetShape>
export type Shape = Record<string, unknown>

/** Tiled puts the alpha first. */
export function readColour(colour: string | undefined): string | undefined {
  const digits = colour?.replace('#', '').toLowerCase()
  return digits ? `#${digits.slice(-6)}${digits.slice(0, -6)}` : undefined
}

export const writeColour = (colour: string | undefined): string | undefined =>
  colour && `#${colour.slice(7)}${colour.slice(1, 7)}`
