import type { ValueLayer } from '../level/layer.ts'

/** A soft colour for a number. Numbers that are close get colours that are not. */
export function colourFor(number: number): string {
  const hue = (Math.imul(number, 0x9e37_79b9) >>> 0) / 2 ** 32
  const part = (turn: number) => Math.round(165 + 70 * Math.cos(2 * Math.PI * (hue + turn))).toString(16)
  return `#${part(0)}${part(2 / 3)}${part(1 / 3)}`
}

/** A value's colour in the legend, or one of its own. */
export function valueColours({ legend }: ValueLayer): (value: number) => string {
  const colours = new Map(legend.map(({ value, colour }) => [value, colour]))
  return (value) => {
    if (!colours.has(value)) colours.set(value, colourFor(value))
    return colours.get(value)!
  }
}
