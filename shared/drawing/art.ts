import type { Picture, PictureSource } from '../level/picture.ts'
import { channels } from './colours.ts'

export type Context = CanvasRenderingContext2D

/** What drawing needs from Node or the browser. */
export interface Graphics {
  context(width: number, height: number): Context
  decode(bytes: Uint8Array): Promise<CanvasImageSource & { width: number; height: number }>
}

type Image = Awaited<ReturnType<Graphics['decode']>>

/** Decoded pictures, ready to draw. */
export class Art {
  private readonly loading = new Map<string, Promise<void>>()
  private readonly images = new Map<string, Image>()
  private readonly altered = new Map<string, Image>()

  constructor(
    readonly graphics: Graphics,
    private readonly source: PictureSource,
  ) {}

  /** Resolves with whether anything new arrived. A picture that cannot be fetched is tried again next time. */
  async load(pictures: readonly Picture[]): Promise<boolean> {
    const { size } = this.images
    await Promise.all(
      pictures.map(async ({ hash }) => {
        if (!hash) return
        if (!this.loading.has(hash)) this.loading.set(hash, this.fetch(hash))
        await this.loading.get(hash)
      }),
    )
    return this.images.size > size
  }

  /** Undefined until it has loaded, and for one that cannot be shown. */
  image({ hash = '', colourKey }: Picture, tint?: string): Image | undefined {
    const image = this.images.get(hash)
    if (!image || !(colourKey ?? tint)) return image
    const name = `${hash} ${colourKey} ${tint}`
    if (this.altered.size > 256) this.altered.clear()
    if (!this.altered.has(name)) this.altered.set(name, this.alter(image, colourKey, tint))
    return this.altered.get(name)
  }

  private async fetch(hash: string): Promise<void> {
    const bytes = await this.source(hash).catch(() => void this.loading.delete(hash))
    const image = bytes && (await this.graphics.decode(bytes).catch(() => undefined))
    if (image) this.images.set(hash, image)
  }

  private alter(image: Image, colourKey: string | undefined, tint = '#ffffff'): Image {
    const context = this.graphics.context(image.width, image.height)
    context.drawImage(image, 0, 0)
    const pixels = context.getImageData(0, 0, image.width, image.height)
    const { data } = pixels
    const key = colourKey ? channels(colourKey) : []
    const factors = channels(tint)
    for (let i = 0; i < data.length; i += 4) {
      if (data[i] === key[0] && data[i + 1] === key[1] && data[i + 2] === key[2]) data[i + 3] = 0
      for (let c = 0; c < 4; c++) data[i + c] = (data[i + c]! * factors[c]!) / 255
    }
    context.putImageData(pixels, 0, 0)
    return context.canvas
  }
}
