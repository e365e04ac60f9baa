import { Connection } from '../../shared/connection/connection.ts'
import { roomLink, type RoomAddress } from '../../shared/connection/link.ts'
import { Disposables } from '../ui/disposables.ts'
import { rememberRoom } from './known-rooms.ts'
import { LocalCopy } from './local-copy.ts'
import { UnsentWork } from './unsent-work.ts'

/** This tab's stay in a room: the browser's copy, the socket, and the work that the server has yet to confirm. */
export class RoomSession {
  readonly connection: Connection
  readonly unsent: UnsentWork
  private readonly disposables = new Disposables()
  private remembered = ''

  static async open(address: RoomAddress): Promise<RoomSession> {
    return new RoomSession(address, await new LocalCopy(address.id).open())
  }

  private constructor(
    address: RoomAddress,
    private readonly copy: LocalCopy,
  ) {
    this.disposables.own(copy)
    this.connection = new Connection(roomLink(address), { doc: copy.doc })
    this.disposables.add(() => this.connection.leave())
    this.unsent = this.disposables.own(new UnsentWork(this.connection, copy))
  }

  /** There is a map that this program can show. */
  get hasMap(): boolean {
    return this.copy.hasMap && !this.connection.document.newerFormat
  }

  /** Resolves once there is a map, or a refusal. Until then it tells how much of a large map has come. */
  async firstAnswer(onProgress: (progress: number | undefined) => void): Promise<void> {
    const { connection } = this
    await new Promise<void>((resolve) => {
      const stop = connection.onChange(() => {
        const isAnswered = connection.refusal ?? (this.hasMap && connection.state !== 'connecting')
        if (!isAnswered) return onProgress(connection.progress)
        stop()
        resolve()
      })
    })
    if (this.hasMap) this.watch()
  }

  /** Work that is unsent stays in the browser's copy, marked. */
  dispose(): void {
    this.disposables.dispose()
  }

  private watch(): void {
    const { connection, disposables } = this
    const remember = () => this.rememberName()
    remember()
    disposables.add(connection.onChange(remember), connection.document.onChange(remember))
    disposables.listen('beforeunload', (event) => this.warnOfUnsent(event))
    disposables.listen('offline', () => this.reconnect())
    disposables.listen('online', () => this.reconnect())
  }

  private rememberName(): void {
    const { role, address, document } = this.connection
    if (!role || this.remembered === role + document.level.name) return
    this.remembered = role + document.level.name
    rememberRoom(address.id, { name: document.level.name })
  }

  private warnOfUnsent(event: BeforeUnloadEvent): void {
    const { connection, unsent } = this
    // After a refusal the banner has said so, and its ways out all leave the page.
    if (unsent.any && !(connection.refusal && unsent.stored)) event.preventDefault()
  }

  /** A socket takes half a minute to notice that the network has gone. Trying a new one tells at once. */
  private reconnect(): void {
    if (this.connection.refusal) return
    this.connection.disconnect()
    this.connection.connect()
  }
}
