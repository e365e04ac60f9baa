import { get, set, type UseStore } from 'idb-keyval'
import type { Connection } from '../../shared/connection/connection.ts'
import { Art } from '../../shared/drawing/art.ts'
import type { Picture } from '../../shared/level/picture.ts'
import { Signal } from '../../shared/signal.ts'
import { json } from '../rooms/api.ts'
import { KeyValueStore } from '../rooms/key-value-store.ts'
import { copyName } from '../rooms/known-rooms.ts'
import { Disposables } from '../ui/disposables.ts'

const newContext = (width: number, height: number) =>
  Object.assign(document.createElement('canvas'), { width, height }).getContext('2d')!

/** Pictures, fetched and decoded once. The browser keeps them, so that its copy is whole without the server. */
export class Pictures {
  readonly art: Art
  /** Goes up whenever more pictures are ready to draw. */
  version = 0
  readonly changed = new Signal()
  private readonly disposables = new Disposables()
  private readonly store: UseStore
  private readonly held = new Map<string, Uint8Array>()

  constructor(private readonly connection: Pick<Connection, 'address' | 'request'>) {
    const database = `${copyName(connection.address.id)}-pictures`
    this.store = this.disposables.own(new KeyValueStore(database, 'pictures')).use
    this.art = new Art({ context: newContext, decode: (bytes) => this.decode(bytes) }, this.bytes)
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

  async load(pictures: readonly Picture[]): Promise<void> {
    if (!(await this.art.load(pictures))) return
    this.version++
    this.changed.emit()
  }

  /** A server that was restored from a backup may lack pictures that this browser has. */
  async offer(pictures: readonly Picture[]): Promise<void> {
    const { hashes } = await json<{ hashes: string[] }>(this.connection.request('/pictures'))
    for (const hash of new Set(pictures.map((picture) => picture.hash))) {
      const bytes = hash && !hashes.includes(hash) && (await this.bytes(hash).catch(() => undefined))
      if (bytes) await this.upload('', new Blob([bytes as Uint8Array<ArrayBuffer>]))
    }
  }

  dispose(): void {
    this.disposables.dispose()
  }

  private async decode(bytes: Uint8Array): Promise<ImageBitmap> {
    const bitmap = await createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]))
    this.disposables.add(() => bitmap.close())
    return bitmap
  }
}
