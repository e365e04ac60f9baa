import { imageSize } from 'image-size'
import { enforce } from './limits.ts'
import { pictureHash, type Picture } from './picture.ts'

const SHOWN = new Map(Object.entries({ png: 'png', jpg: 'jpeg', gif: 'gif', webp: 'webp', bmp: 'bmp' }))

/** The size and kind of a picture that browsers show, from its header alone. */
export function sniffPicture(bytes: Uint8Array) {
  try {
    const { width, height, type = '' } = imageSize(bytes)
    return SHOWN.has(type) && width > 0 && height > 0
      ? { width, height, extension: type, mime: `image/${SHOWN.get(type)}` }
      : undefined
  } catch {
    return undefined
  }
}

/** Describes a picture and keeps its bytes. Undefined for bytes that cannot be shown. */
export function keepPicture(
  pictures: Map<string, Uint8Array>,
  path: string,
  bytes: Uint8Array,
): Picture | undefined {
  const size = sniffPicture(bytes)
  if (!size) return undefined
  enforce('pictureSide', Math.max(size.width, size.height), { file: path })
  const hash = pictureHash(bytes)
  pictures.set(hash, bytes)
  return { hash, path, width: size.width, height: size.height }
}
