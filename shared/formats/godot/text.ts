import { channels } from '../../drawing/colours.ts'
import { plainProperties, type Property } from '../../level/properties.ts'
import type { Point } from '../../level/rect.ts'

export const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`
export const vector = ({ x, y }: Point, type = 'Vector2'): string => `${type}(${x}, ${y})`
export const polygon = (points: readonly Point[]): string =>
  `PackedVector2Array(${points.flatMap(({ x, y }) => [x, y]).join(', ')})`

export const colour = (tint = '#ffffff', opacity = 1): string =>
  `Color(${channels(tint)
    .map((part, i) => Number(((part / 255) * (i === 3 ? opacity : 1)).toFixed(4)))
    .join(', ')})`

export type Fields = Record<string, string | number | boolean | undefined>

export const section = (head: string, fields: Fields = {}): string =>
  [
    `[${head}]`,
    ...Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [`${key} = ${value}`])),
    '\n',
  ].join('\n')

/** JSON is also how Godot writes a dictionary. */
export const metadata = (part: { class: string; properties: readonly Property[] }): Fields => ({
  'metadata/class': part.class ? quoted(part.class) : undefined,
  'metadata/properties': part.properties.length
    ? JSON.stringify(plainProperties(part.properties))
    : undefined,
})
