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

export const channels = (colour: string): number[] =>
  [1, 3, 5, 7].map((at) => parseInt(colour.padEnd(9, 'f').slice(at, at + 2), 16))

export function multiply(a: string | undefined, b: string | undefined): string | undefined {
  if (!a || !b) return a ?? b
  const parts = channels(a).map((part, i) => Math.round((part * channels(b)[i]!) / 255))
  return `#${parts.map((part) => part.toString(16).padStart(2, '0')).join('')}`
}
