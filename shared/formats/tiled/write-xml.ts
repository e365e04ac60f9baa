import { numbersText } from '../rows.ts'
import { GidRows } from './write-cells.ts'
import type { Shape } from './shape.ts'

type Piece = string | Uint8Array

interface Node {
  tag: string
  attributes: Shape
  children?: (Node | undefined)[]
  /** Written between the tags as it is. */
  body?: () => Iterable<Piece>
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }
/** XML cannot hold the other control characters at all. */
const escape = (text: string, special: RegExp) =>
  text
    .replace(/[^\P{Cc}\t\n\r\x7f-\x9f]/gu, '')
    .replace(special, (letter) => ESCAPES[letter] ?? `&#${letter.charCodeAt(0)};`)
const textBody = (text: string) => () => [escape(text, /[&<>"\r]/g)]

const node = (tag: string, attributes: unknown, children?: Node['children']): Node => ({
  tag,
  attributes: attributes as Shape,
  children,
})
const each = (list: unknown, make: (shape: Shape) => Node) => ((list ?? []) as Shape[]).map(make)
const wrapped = (tag: string, children: Node[]) => (children.length ? node(tag, {}, children) : undefined)

function property({ value, members, type, ...head }: Shape, tag = 'property'): Node {
  const attributes = {
    name: head.name,
    type: type === 'string' ? undefined : type,
    propertytype: head.propertytype,
  }
  if (type === 'list')
    return node(
      tag,
      attributes,
      each(value, (item) => property(item, 'item')),
    )
  if (type === 'class') return node(tag, attributes, [properties(members)])
  const text = String(value)
  return text.includes('\n')
    ? { tag, attributes, body: textBody(text) }
    : node(tag, { ...attributes, value: text })
}

const properties = (list: unknown) =>
  wrapped(
    'properties',
    each(list, (one) => property(one)),
  )
const simple = (tag: string, attributes: unknown) => (attributes ? node(tag, attributes) : undefined)
const settings = (shape: unknown) =>
  wrapped(
    'editorsettings',
    Object.entries(shape ?? {}).map(([tag, attributes]) => node(tag, attributes)),
  )

function withImage({
  image,
  transparentcolor,
  imagewidth: width,
  imageheight: height,
  ...rest
}: Shape): [Shape, Node | undefined] {
  const trans = (transparentcolor as string | undefined)?.slice(1)
  return [rest, image === undefined ? undefined : node('image', { source: image, trans, width, height })]
}

function object({ ellipse, capsule, point, polygon, polyline, text, ...attributes }: Shape): Node {
  const line = (tag: string, points: unknown) =>
    simple(
      tag,
      points && { points: (points as { x: number; y: number }[]).map(({ x, y }) => `${x},${y}`).join(' ') },
    )
  const { text: words, ...style } = (text ?? {}) as Shape
  return node('object', attributes, [
    properties(attributes.properties),
    line('polygon', polygon),
    line('polyline', polyline),
    simple('ellipse', ellipse && {}),
    simple('capsule', capsule && {}),
    simple('point', point && {}),
    text ? { tag: 'text', attributes: style, body: textBody(String(words)) } : undefined,
  ])
}

function cells(tag: string, attributes: Shape, data: unknown, encoding: unknown): Node {
  if (!(data instanceof GidRows)) return { tag, attributes, body: () => [`\n   ${String(data)}\n  `] }
  if (encoding === 'xml') {
    const tiles = [...data.rows()].flatMap((row) =>
      Array.from(row, (gid) => node('tile', { gid: gid || undefined })),
    )
    return node(tag, attributes, tiles)
  }
  function* body() {
    let before = '\n'
    for (const row of (data as GidRows).rows()) {
      yield before
      yield numbersText(row)
      before = ',\n'
    }
    yield '\n'
  }
  return { tag, attributes, body }
}

function layer(shape: Shape): Node {
  const [{ type, data, encoding, compression, chunks, ...attributes }, image] = withImage(shape)
  const own = properties(shape.properties)
  if (type !== 'tilelayer')
    return node(String(type), attributes, [
      own,
      image,
      ...each(shape.objects, object),
      ...each(shape.layers, layer),
    ])
  const head = { encoding: encoding === 'xml' ? undefined : encoding, compression: compression || undefined }
  const pieces = each(chunks, ({ data: gids, ...rect }) => cells('chunk', rect, gids, encoding))
  return node('layer', attributes, [
    own,
    chunks ? node('data', head, pieces) : cells('data', head, data, encoding),
  ])
}

function tile(shape: Shape): Node {
  const [attributes, image] = withImage(shape)
  const frames = each(shape.animation, (frame) => node('frame', frame))
  const collision = shape.objectgroup ? layer(shape.objectgroup as Shape) : undefined
  return node('tile', attributes, [
    properties(shape.properties),
    image,
    collision,
    wrapped('animation', frames),
  ])
}

const wangSet = (set: Shape) =>
  node('wangset', set, [
    ...each(set.colors, (colour) => node('wangcolor', colour, [properties(colour.properties)])),
    ...each(set.wangtiles, ({ tileid, wangid }) => node('wangtile', { tileid, wangid: String(wangid) })),
    properties(set.properties),
  ])

function tileset(shape: Shape): Node {
  const [attributes, image] = withImage(shape)
  return node('tileset', attributes, [
    settings(shape.editorsettings),
    simple('tileoffset', shape.tileoffset),
    simple('grid', shape.grid),
    simple('transformations', shape.transformations),
    properties(shape.properties),
    image,
    ...each(shape.tiles, tile),
    wrapped('wangsets', each(shape.wangsets, wangSet)),
  ])
}

function* write(
  { tag, attributes, children = [], body }: Node,
  indent: string,
  lastNewline = true,
): Generator<Piece> {
  let head = `${indent}<${tag}`
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'string') head += ` ${name}="${escape(value, /[&<>"\t\n\r]/g)}"`
    else if (typeof value === 'number' || typeof value === 'boolean') head += ` ${name}="${Number(value)}"`
  }
  const inner = children.filter((child) => child !== undefined)
  if (!body && inner.length === 0) return yield `${head}/>\n`
  yield body ? `${head}>` : `${head}>\n`
  yield* body?.() ?? []
  for (const child of inner) yield* write(child, `${indent} `)
  yield `${body ? '' : indent}</${tag}>${indent || lastNewline ? '\n' : ''}`
}

/** A map or a tileset, laid out as Tiled lays it out. */
export function* writeXml({ type, ...shape }: Shape, lastNewline?: boolean): Generator<Piece> {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n'
  if (type === 'tileset') return yield* write(tileset(shape), '', lastNewline)
  const head = [settings(shape.editorsettings), properties(shape.properties)]
  yield* write(
    node('map', shape, [...head, ...each(shape.tilesets, tileset), ...each(shape.layers, layer)]),
    '',
    lastNewline,
  )
}
