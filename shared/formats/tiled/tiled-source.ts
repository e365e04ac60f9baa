import * as z from 'zod/mini'
import type { Shape } from './shape.ts'

const scalar = z.union([z.string(), z.number(), z.boolean(), z.null()])
const name = z.string().check(z.regex(/^[a-z]+$/))
const settings = z.record(name, z.union([scalar, z.record(name, scalar)]))

const styleSchema = z.object({
  dialect: z.enum(['xml', 'json']),
  crlf: z.optional(z.boolean()),
  /** JSON that Tiled did not lay out has this indentation. */
  indent: z.optional(z.string().check(z.regex(/^[ \t]{0,8}$/))),
  /** Older releases put all of a layer's cells on one line. */
  oneLine: z.optional(z.boolean()),
  lastNewline: z.optional(z.boolean()),
  /** Tiled 1.9 wrote `class` where other releases write `type`. */
  classKey: z.optional(z.boolean()),
})

export type Style = z.output<typeof styleSchema>

const tiledSourceSchema = z.object({
  style: z.optional(styleSchema),
  /** The attributes as they were written, in order. */
  raw: z.optional(z.record(name, z.union([scalar, settings]))),
  firstgid: z.optional(z.uint32()),
  /** An external tileset's or a template's path from the map. */
  path: z.optional(z.string()),
  /** An external tileset as it was read, or `missing`. */
  digest: z.optional(z.string()),
  /** The fields that an instance of a template sets itself. */
  own: z.optional(z.array(z.string())),
  /** The shape of the grid of ids that the file had. */
  columns: z.optional(z.int()),
})

/** How a Tiled file wrote one part of a level. */
export type TiledSource = z.output<typeof tiledSourceSchema>

export const tiledSourceOf = (part: { source?: Record<string, unknown> }): TiledSource =>
  tiledSourceSchema.safeParse(part.source?.tiled).data ?? {}

export const asSource = (tiledSource: TiledSource) => ({
  tiled: JSON.parse(JSON.stringify(tiledSource)) as z.core.util.JSONType,
})

/** Above every real `firstgid`: it marks a tileset that a template uses and the map does not list. */
export const UNLISTED = 2 ** 28

/** Settings that mean nothing here, and are written back as they came. */
const PASSED_ON = ['editorsettings', 'grid', 'transformations']
const NOT_KEPT = ['data', 'image', 'imagedata', 'source', 'firstgid']

export function rawOf(shape: unknown): TiledSource['raw'] {
  const kept = Object.entries(shape as Shape).filter(
    ([key, value]) =>
      name.safeParse(key).success &&
      !NOT_KEPT.includes(key) &&
      (PASSED_ON.includes(key) ? settings : scalar).safeParse(value).success,
  )
  return Object.fromEntries(kept) as TiledSource['raw']
}

const DEFAULTS: Shape = {
  class: '',
  type: '',
  name: '',
  visible: true,
  opacity: 1,
  offsetx: 0,
  offsety: 0,
  parallaxx: 1,
  parallaxy: 1,
  parallaxoriginx: 0,
  parallaxoriginy: 0,
  repeatx: false,
  repeaty: false,
  draworder: 'topdown',
  spacing: 0,
  margin: 0,
  objectalignment: 'unspecified',
  tilerendersize: 'tile',
  fillmode: 'stretch',
  probability: 1,
  rotation: 0,
}

export const isDefault = (key: string, value: unknown): boolean => DEFAULTS[key] === value

/** A file that was written without these stays without them. */
const DERIVED = [
  'id',
  'tilecount',
  'columns',
  'nextlayerid',
  'nextobjectid',
  'infinite',
  'renderorder',
  'version',
  'tiledversion',
  'compressionlevel',
  'imagewidth',
  'imageheight',
]

/**
 * A part's fields as its file spelled them: in its order, with what it had that we do not use, and with no more
 * defaults than it had. `always` names the defaults that a new file spells out.
 */
export function fieldsAsWritten(
  fields: Shape,
  raw: TiledSource['raw'],
  sameDialect: boolean,
  always: string[] = [],
): Shape {
  const had = sameDialect ? raw : undefined
  const unknown = Object.entries(raw ?? {}).filter(([key]) => !(key in fields))
  const needed = ([key, value]: [string, unknown]) =>
    had && key in had
      ? true
      : had && DERIVED.includes(key)
        ? false
        : !isDefault(key, value) || (!had && always.includes(key))
  const entries = [...Object.entries(fields).filter(needed), ...unknown].filter(
    ([, value]) => value !== undefined,
  )
  const order = Object.keys(had ?? {})
  const place = (key: string) => (order.includes(key) ? order.indexOf(key) : order.length)
  return Object.fromEntries(entries.sort(([a], [b]) => place(a) - place(b)))
}
