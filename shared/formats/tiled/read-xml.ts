import { DOMParser, type Element } from '@xmldom/xmldom'
import { refuse } from '../messages.ts'
import { enforceXmlSize } from '../text-size.ts'
import type { Shape } from './shape.ts'

const NUMBERS = new Set(
  `id gid firstgid x y width height tilewidth tileheight spacing margin tilecount columns rotation opacity offsetx
  offsety parallaxx parallaxy parallaxoriginx parallaxoriginy hexsidelength nextlayerid nextobjectid
  compressionlevel tile tileid duration probability pixelsize`.split(/\s+/),
)
const FLAGS = new Set(
  `infinite visible locked repeatx repeaty wrap bold italic underline strikeout kerning hflip vflip rotate
  preferuntransformed`.split(/\s+/),
)

/** What is not a number stays text, for the schema to refuse. */
const numberOr = (text: string) => (text.trim() === '' || Number.isNaN(Number(text)) ? text : Number(text))

function attributes(element: Element): Shape {
  const shape: Shape = {}
  for (const { name, value } of element.attributes) {
    shape[name] = NUMBERS.has(name)
      ? numberOr(value)
      : FLAGS.has(name)
        ? value === '1' || value === 'true'
        : value
  }
  return shape
}

function inner(element: Element, ...names: string[]): Element[] {
  const found: Element[] = []
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === 1 && (names.length === 0 || names.includes(node.nodeName)))
      found.push(node as Element)
  }
  return found
}

const within = (element: Element, wrapper: string, name: string) =>
  inner(element, wrapper).flatMap((list) => inner(list, name))

function property(element: Element): Shape {
  const shape = attributes(element)
  if (shape.type === 'list') return { ...shape, value: inner(element, 'item').map(property) }
  if (shape.type === 'class')
    return { ...shape, members: within(element, 'properties', 'property').map(property) }
  return { value: element.textContent, ...shape }
}

/** Attributes, properties, a picture, and the small settings that many elements can have. */
function common(element: Element): Shape {
  const shape = attributes(element)
  for (const child of inner(element)) {
    const name = child.nodeName
    if (name === 'properties') shape.properties = inner(child, 'property').map(property)
    else if (['tileoffset', 'grid', 'transformations'].includes(name)) shape[name] = attributes(child)
    else if (name === 'editorsettings')
      shape[name] = Object.fromEntries(inner(child).map((one) => [one.nodeName, attributes(one)]))
    else if (name === 'image') {
      const {
        source: image,
        width: imagewidth,
        height: imageheight,
        trans: transparentcolor,
      } = attributes(child)
      const imagedata = inner(child, 'data')[0]?.textContent ?? undefined
      Object.assign(shape, { image, imagewidth, imageheight, transparentcolor, imagedata })
    }
  }
  return shape
}

function object(element: Element): Shape {
  const shape = common(element)
  for (const child of inner(element, 'ellipse', 'capsule', 'point')) shape[child.nodeName] = true
  for (const child of inner(element, 'polygon', 'polyline')) {
    const pairs = child.getAttribute('points')?.match(/\S+/g) ?? []
    shape[child.nodeName] = pairs.map((pair) => pair.split(',').map(numberOr)).map(([x, y]) => ({ x, y }))
  }
  for (const child of inner(element, 'text')) shape.text = { ...attributes(child), text: child.textContent }
  return shape
}

const LAYERS = { layer: 'tilelayer', objectgroup: 'objectgroup', imagelayer: 'imagelayer', group: 'group' }

function layer(element: Element): Shape {
  const shape = { ...common(element), type: LAYERS[element.nodeName as keyof typeof LAYERS] }
  const [data] = inner(element, 'data')
  if (!data) return { ...shape, objects: inner(element, 'object').map(object), layers: layers(element) }
  const { encoding = 'xml', compression } = attributes(data)
  const cells = (holder: Element) =>
    encoding === 'xml' ? inner(holder, 'tile').map((tile) => attributes(tile).gid ?? 0) : holder.textContent
  const chunks = inner(data, 'chunk').map((chunk) => ({ ...attributes(chunk), data: cells(chunk) }))
  return { ...shape, encoding, compression, ...(chunks.length ? { chunks } : { data: cells(data) }) }
}

const layers = (element: Element) => inner(element, ...Object.keys(LAYERS)).map(layer)

/** Before Tiled 1.5 it was one hexadecimal number, a digit a point. */
const wangId = (text: string) =>
  text.startsWith('0x')
    ? Array.from({ length: 8 }, (_, i) => (Number(text) >>> (4 * i)) & 15)
    : text.split(',').map(numberOr)

const tileset = (element: Element): Shape => ({
  ...common(element),
  terrains: within(element, 'terraintypes', 'terrain').map(common),
  tiles: inner(element, 'tile').map((tile) => ({
    ...common(tile),
    terrain: tile
      .getAttribute('terrain')
      ?.split(',')
      .map((index) => (index ? numberOr(index) : -1)),
    animation: within(tile, 'animation', 'frame').map(attributes),
    objectgroup: inner(tile, 'objectgroup').map(layer)[0],
  })),
  wangsets: within(element, 'wangsets', 'wangset').map((set) => ({
    ...common(set),
    colors: inner(set, 'wangcolor').map(common),
    edgecolors: inner(set, 'wangedgecolor').map(common),
    cornercolors: inner(set, 'wangcornercolor').map(common),
    wangtiles: inner(set, 'wangtile').map((tile) => ({
      ...attributes(tile),
      wangid: wangId(tile.getAttribute('wangid') ?? ''),
    })),
  })),
})

/** A map, tileset or template. Nothing is fetched, and an entity that XML does not define itself is an error. */
export function readXml(text: string, file: string): Shape {
  enforceXmlSize(text, file)
  let fault: { cause: string; line?: number } | undefined
  let root: Element | null = null
  try {
    root = new DOMParser({
      normalizeLineEndings: (source) => (source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source),
      onError(level, cause, context: { locator?: { lineNumber?: number } }) {
        if (level === 'warning' && cause.includes('replacement character')) return
        fault ??= { cause: cause.split('\n')[0]!.slice(0, 200), line: context.locator?.lineNumber }
        throw new Error(cause)
      },
    }).parseFromString(text.trimStart(), 'text/xml').documentElement
  } catch (error) {
    fault ??= { cause: (error as Error).message }
  }
  if (fault ?? !root) throw refuse('bad-xml', { cause: fault?.cause ?? '' }, { file, line: fault?.line })
  const type = root.nodeName
  if (type === 'tileset') return { ...tileset(root), type }
  const tilesets = inner(root, 'tileset').map(tileset)
  if (type === 'template') return { type, tileset: tilesets[0], object: inner(root, 'object').map(object)[0] }
  return { ...common(root), type, tilesets, layers: layers(root) }
}
