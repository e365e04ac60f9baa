import * as decoding from 'lib0/decoding'
import { MESSAGE } from '../../shared/connection/protocol.ts'
import { enforce } from '../../shared/level/limits.ts'
import { joined } from '../joined.ts'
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
const GONE = Buffer.from('null')

const entryBytes = (client: number, clock: number, json: Uint8Array) =>
  joined([client, clock, json.length], json)

function encode(entries: Map<number, Entry>): Uint8Array {
  const update = joined([entries.size], ...Array.from(entries.values(), ({ bytes }) => bytes))
  return joined([MESSAGE.awareness, update.length], update)
}

/** Clients hang up on a server that sends them no message for 30 s, and a ping is not one. */
export const HEARTBEAT = encode(new Map())

/** Who is in a room, in y-protocols' awareness format. It is relayed and never stored. */
export class Presence {
  private readonly entries = new Map<number, Entry>()
  private readonly changed = new Map<number, Entry>()

  /** A socket speaks for one client. Stock clients also send back everyone else's entries, which are dropped. */
  receive(peer: Peer, update: Uint8Array): void {
    const decoder = decoding.createDecoder(update)
    for (let count = decoding.readVarUint(decoder); count > 0; count--) {
      const [client, clock] = [decoding.readVarUint(decoder), decoding.readVarUint(decoder)]
      const bytes = decoding.readVarUint8Array(decoder)
      if (!Number.isSafeInteger(client + clock) || decoder.pos > update.length)
        throw new RangeError('A presence is malformed')
      const known = this.entries.get(client)
      if ((peer.client ?? client) !== client || clock <= (known?.clock ?? -1)) continue
      enforce('presenceBytes', bytes.length)
      const { name } = Object(JSON.parse(utf8.decode(bytes))) as { name?: unknown }
      const entry = {
        clock,
        bytes: entryBytes(client, clock, bytes),
        peer,
        name: typeof name === 'string' ? name.slice(0, 40) : '',
      }
      peer.client = client
      this.entries.set(client, entry)
      this.changed.set(client, entry)
    }
  }

  nameOf({ client = -1 }: Peer): string {
    return this.entries.get(client)?.name ?? ''
  }

  remove(peer: Peer): void {
    const { client = -1 } = peer
    const entry = this.entries.get(client)
    if (entry?.peer !== peer) return
    this.entries.delete(client)
    this.changed.set(client, { ...entry, bytes: entryBytes(client, entry.clock, GONE) })
  }

  get all(): Uint8Array {
    return encode(this.entries)
  }

  /** Each client's latest entry since the last call, and the one socket that they all came from, if one did. */
  takeChanges(): { message: Uint8Array; from?: Peer } | undefined {
    if (this.changed.size === 0) return undefined
    const [first] = this.changed.values()
    const changes = { message: encode(this.changed), from: this.changed.size === 1 ? first!.peer : undefined }
    this.changed.clear()
    return changes
  }
}
