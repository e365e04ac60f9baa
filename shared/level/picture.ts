import { toHexString } from 'lib0/buffer'
import { digest } from 'lib0/hash/sha256'
import * as z from 'zod/mini'
import { limits } from './limits.ts'
import { colourSchema, text, whole } from './properties.ts'

export const pictureSchema = z.object({
  /** Names the bytes, which are stored outside the level. Without it, a placeholder is drawn. */
  hash: z.optional(z.string().check(z.regex(/^[0-9a-f]{64}$/))),
  /** The name or path that it came with. It never decides where a file is written. */
  path: text,
  width: whole(0, limits.pictureSide),
  height: whole(0, limits.pictureSide),
  /** Pixels of this colour are see-through. */
  colourKey: z.optional(colourSchema),
})

export type Picture = z.output<typeof pictureSchema>

/** The original bytes of a picture, by hash. */
export type PictureSource = (hash: string) => Promise<Uint8Array | undefined>

export const pictureHash = (bytes: Uint8Array): string => toHexString(digest(bytes))
