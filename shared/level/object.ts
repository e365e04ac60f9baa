import * as z from 'zod/mini'
import { idSchema, randomId } from './id.ts'
import { annotated, colourSchema, flag, number, text, whole } from './properties.ts'

const textSchema = z.object({
  text,
  fontFamily: z._default(z.string(), 'sans-serif'),
  pixelSize: number(16),
  colour: z._default(colourSchema, '#000000'),
  wrap: flag(false),
  bold: flag(false),
  italic: flag(false),
  underline: flag(false),
  strikeout: flag(false),
  kerning: flag(true),
  alignX: z._default(z.enum(['left', 'center', 'right', 'justify']), 'left'),
  alignY: z._default(z.enum(['top', 'center', 'bottom']), 'top'),
})

/** Positions and sizes are in Tiled's object space: pixels, and on isometric maps tile heights along each axis. */
export const objectSchema = z.object({
  id: idSchema,
  /** The integer id that games see: imported, or given once by the server. */
  number: z.optional(whole(0, 2 ** 31 - 1)),
  name: text,
  shape: z._default(
    z.enum(['rectangle', 'ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text', 'tile']),
    'rectangle',
  ),
  x: number(0),
  y: number(0),
  width: number(0),
  height: number(0),
  /** Degrees clockwise round (x, y). */
  rotation: number(0),
  visible: flag(true),
  opacity: number(1),
  /** A polygon's or polyline's vertices, relative to (x, y). */
  points: z.optional(z.array(z.object({ x: z.number(), y: z.number() }))),
  text: z.optional(textSchema),
  /** A tile object's tile cell, flags included. */
  tile: z.optional(whole(0, 2 ** 32 - 1)),
  ...annotated,
})

export type LevelObject = z.output<typeof objectSchema>

export const makeObject = (fields: Partial<z.input<typeof objectSchema>> = {}): LevelObject =>
  objectSchema.parse({ id: randomId(), ...fields })
