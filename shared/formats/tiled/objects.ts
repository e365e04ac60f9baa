import { equalityDeep } from 'lib0/function'
import { objectSchema, type LevelObject } from '../../level/object.ts'
import { check } from '../text.ts'
import { readProperties, writeProperties, type WriteStyle } from './annotations.ts'
import { isDefault, tiledSourceOf, asSource } from './tiled-source.ts'
import { readColour, writeColour, type ObjectShape, type Shape } from './shape.ts'

const SHAPES = ['ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'] as const
const OVERRIDDEN = [
  'name',
  'type',
  'class',
  'gid',
  'width',
  'height',
  'rotation',
  'opacity',
  'visible',
  ...SHAPES,
] as const

/** `template` is the object that this one is an instance of, and `tile` its cell. */
export function readObject(
  shape: ObjectShape,
  id: string,
  tile: number | undefined,
  file: string,
  template?: LevelObject,
): LevelObject {
  const kind = shape.gid ? 'tile' : SHAPES.find((name) => shape[name])
  const { text } = shape
  const own = readProperties(shape.properties, file)
  const inherited =
    template?.properties.filter(({ name }) => !own.some((property) => property.name === name)) ?? []
  const fields = {
    id,
    number: shape.id,
    name: shape.name,
    class: shape.class ?? shape.type,
    shape: kind,
    x: shape.x ?? 0,
    y: shape.y ?? 0,
    width: shape.width,
    height: shape.height,
    rotation: shape.rotation,
    opacity: shape.opacity,
    visible: shape.visible,
    points: shape.polygon ?? shape.polyline,
    tile,
    text: text && {
      ...text,
      fontFamily: text.fontfamily,
      pixelSize: text.pixelsize,
      colour: readColour(text.color),
      alignX: text.halign,
      alignY: text.valign,
    },
    properties: [...inherited, ...own],
    source: shape.template
      ? asSource({
          path: shape.template,
          digest: template ? undefined : 'missing',
          own: [
            ...OVERRIDDEN.filter((key) => shape[key] !== undefined),
            ...own.map(({ name }) => `.${name}`),
          ],
        })
      : undefined,
  }
  const given = Object.entries(fields).filter(([, value]) => value !== undefined)
  return check(objectSchema, { ...template, ...Object.fromEntries(given) }, file, `object ${shape.id ?? ''}`)
}

function writeText({ text, ...style }: NonNullable<LevelObject['text']>): Shape {
  const unless = <Value>(value: Value, usual: Value) => (value === usual ? undefined : value)
  return {
    fontfamily: unless(style.fontFamily, 'sans-serif'),
    pixelsize: unless(style.pixelSize, 16),
    wrap: unless(style.wrap, false),
    color: writeColour(unless(style.colour, '#000000')),
    bold: unless(style.bold, false),
    italic: unless(style.italic, false),
    underline: unless(style.underline, false),
    strikeout: unless(style.strikeout, false),
    kerning: unless(style.kerning, true),
    halign: unless(style.alignX, 'left'),
    valign: unless(style.alignY, 'top'),
    text,
  }
}

function allFields(object: LevelObject, gid: number | undefined, { classKey }: WriteStyle): Shape {
  const { name, x, y, width, height, rotation, opacity, visible, shape, points = [], text } = object
  const form = shape === 'text' ? text && writeText(text) : shape.startsWith('poly') ? points : true
  const fields = {
    name,
    [classKey ? 'class' : 'type']: object.class,
    gid,
    x,
    y,
    width,
    height,
    rotation,
    opacity,
    visible,
  }
  return shape === 'rectangle' || shape === 'tile' ? fields : { ...fields, [shape]: form }
}

/** Whether an instance can say all that sets the object apart from its template. */
export const fitsTemplate = (object: LevelObject, template: LevelObject): boolean =>
  object.shape === template.shape &&
  template.properties.every(({ name }) => object.properties.some((own) => own.name === name))

export interface Instance {
  path: string
  /** Undefined when the template was never found, so that the object holds only what it set itself. */
  template?: { object: LevelObject; gid: number | undefined }
}

export function writeObject(
  object: LevelObject,
  id: number,
  gid: number | undefined,
  writeStyle: WriteStyle,
  instance?: Instance,
): Shape {
  const fields = Object.entries(allFields(object, gid, writeStyle))
  const isUsual = (key: string, value: unknown) =>
    isDefault(key, value) || (value === 0 && (key === 'width' || key === 'height'))
  if (!instance) {
    const kept = fields.filter(
      ([key, value]) => !isUsual(key, value) || (!writeStyle.xml && key !== 'opacity'),
    )
    return { id, ...Object.fromEntries(kept), properties: writeProperties(object.properties, writeStyle) }
  }
  const { own = [] } = tiledSourceOf(object)
  const { path, template } = instance
  const inherited = template && allFields(template.object, template.gid, writeStyle)
  const differs = ([key, value]: [string, unknown]) =>
    key === 'x' ||
    key === 'y' ||
    own.includes(key) ||
    (inherited ? !equalityDeep(inherited[key], value) : !isUsual(key, value))
  const properties = object.properties.filter(
    (property) =>
      own.includes(`.${property.name}`) ||
      !template?.object.properties.some((other) => equalityDeep(other, property)),
  )
  return {
    id,
    template: path,
    ...Object.fromEntries(fields.filter(differs)),
    properties: writeProperties(properties, writeStyle),
  }
}
