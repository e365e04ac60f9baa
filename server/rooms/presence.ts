import * as decoding from 'lib0/decoding'
import { MESSAGE } from '../../shared/connection/protocol.ts'
import { enforce, limits } from '../../shared/level/limits.ts'
import { withVarints } from '../varint-prefix.ts'
import { frame, type Frames } from './frames.ts'
import type { Peer } from './peer.ts'

interface Entry {
  clock: number
  /** Its client, its clock and its JSON, ready to send. */
  bytes: Uint8Array
  name: string
  peer: Peer
}

/** As strict as the clients' own, which would throw on what it let through. */
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
/** Everyone in a full room, and as many who have just left. */
const MOST_ENTRIES = 2 * limits.connections
/** Once a room's presence is this large, only entries of the usual size are taken. */
const CROWDED = { totalBytes: 1024 * 1024, entryBytes: 2048 }
const GONE = Buffer.from('null')

const entryBytes = (client: number, clock: number, json: Uint8Array) =>
  withVarints([client, clock, json.length], json)

function encode(entries: Map<number, Entry>): Uint8Array {
  const update = withVarints([entries.size], ...Array.from(entries.values(), ({ bytes }) => bytes))
  return withVarints([MESSAGE.awareness, update.length], update)
}

/** Clients hang up on a server that sends them no message for 30 s, and a ping is not one. */
export const HEARTBEAT = encode(new Map())

/** Who is in a room, in y-protocols' awareness format. It is relayed and never stored. */
export class Presence {
  private readonly entries = new Map<number, Entry>()
  private readonly changed = new Map<number, Entry>()
  private totalBytes = 0
  private allFrames: Frames | undefined

  /**
   * A socket speaks for one client. Stock clients also send back everyone else's entries, which are dropped.
   * Returns how many bytes it took.
   */
  receive(peer: Peer, update: Uint8Array): number {
    const decoder = decoding.createDecoder(update)
    let count = decoding.readVarUint(decoder)
    if (count > MOST_ENTRIES) enforce('presenceBytes', update.length)
    let taken = 0
    for (; count > 0; count--) {
      const [client, clock] = [decoding.readVarUint(decoder), decoding.readVarUint(decoder)]
      const length = decoding.readVarUint(decoder)
      if (!Number.isSafeInteger(client + clock) || !(decoder.pos + length <= update.length))
        throw new RangeError('A presence is malformed')
      const json = decoding.readUint8Array(decoder, length)
      const known = this.entries.get(client)
      if (
        (peer.presenceId ?? client) !== client ||
        clock <= (known?.clock ?? -1) ||
        known?.peer.outranks(peer)
      )
        continue
      enforce('presenceBytes', (taken += length))
      if (length > CROWDED.entryBytes && this.totalBytes + length > CROWDED.totalBytes) continue
      const { name } = Object(JSON.parse(utf8.decode(json))) as { name?: unknown }
      peer.presenceId = client
      const bytes = entryBytes(client, clock, json)
      this.put(client, { clock, bytes, peer, name: typeof name === 'string' ? name.slice(0, 40) : '' })
    }
    return taken
  }

  nameOf({ presenceId: client = -1 }: Peer): string {
    return this.entries.get(client)?.name ?? ''
  }

  remove(peer: Peer): void {
    const { presenceId: client = -1 } = peer
    const entry = this.entries.get(client)
    if (entry?.peer !== peer) return
    this.put(client, undefined)
    this.changed.set(client, { ...entry, bytes: entryBytes(client, entry.clock, GONE) })
  }

  get all(): Frames {
    return (this.allFrames ??= frame(encode(this.entries)))
  }

  /** Each client's latest entry since the last call, and the one socket that they all came from, if one did. */
  takeChanges(): { message: Uint8Array; from?: Peer } | undefined {
    if (this.changed.size === 0) return undefined
    const [first] = this.changed.values()
    const changes = { message: encode(this.changed), from: this.changed.size === 1 ? first!.peer : undefined }
    this.changed.clear()
    return changes
  }

  private put(client: number, entry: Entry | undefined): void {
    this.totalBytes += (entry?.bytes.length ?? 0) - (this.entries.get(client)?.bytes.length ?? 0)
    this.allFrames = undefined
    if (!entry) return void this.entries.delete(client)
    this.entries.set(client, entry)
    this.changed.set(client, entry)
  }
}
