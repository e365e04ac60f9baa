import { createStore, get, set } from 'idb-keyval'
import type { Connection } from '../../shared/connection/connection.ts'
import type { Graphics } from '../../shared/drawing/art.ts'
import type { Picture } from '../../shared/level/picture.ts'
import { json } from '../api.ts'
import { copyName } from '../shelf.ts'

export const graphics: Graphics = {
  context: (width, height) =>
    Object.assign(document.createElement('canvas'), { width, height }).getContext('2d')!,
  decode: (bytes) => createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>])),
}

/** A room's pictures. The browser keeps them, so that its copy of the room is whole without the server. */
export class Pictures {
  private readonly store
  private readonly held = new Map<string, Uint8Array>()

  constructor(private readonly connection: Connection) {
    this.store = createStore(`${copyName(connection.address.id)}-pictures`, 'pictures')
  }

  readonly bytes = async (hash: string): Promise<Uint8Array> => {
    const kept = this.held.get(hash) ?? (await get<Uint8Array>(hash, this.store).catch(() => undefined))
    const bytes =
      kept ?? new Uint8Array(await (await this.connection.request(`/pictures/${hash}`)).arrayBuffer())
    if (!kept) set(hash, bytes, this.store).catch(() => {})
    this.held.set(hash, bytes)
    return bytes
  }

  async upload(path: string, body: Blob): Promise<Picture> {
    return {
      ...(await json<Omit<Picture, 'path'>>(this.connection.request('/pictures', { method: 'POST', body }))),
      path,
    }
  }

  async takeSlot(): Promise<number> {
    const path = `/slots?taker=${this.connection.doc.clientID}`
    return (await json<{ slot: number }>(this.connection.request(path, { method: 'POST' }))).slot
  }

  /** A server that was restored from a backup may lack pictures that this browser has. */
  async offer(pictures: readonly Picture[]): Promise<void> {
    const { hashes } = await json<{ hashes: string[] }>(this.connection.request('/pictures'))
    for (const hash of new Set(pictures.map((picture) => picture.hash))) {
      const bytes = hash && !hashes.includes(hash) && (await this.bytes(hash).catch(() => undefined))
      if (bytes) await this.upload('', new Blob([bytes as Uint8Array<ArrayBuffer>]))
    }
  }
}
