import * as decoding from 'lib0/decoding'
import { messageYjsSyncStep1, messageYjsSyncStep2 } from 'y-protocols/sync'
import * as Y from 'yjs'
import { MESSAGE } from '../../shared/connection/protocol.ts'
import { enforce } from '../../shared/level/limits.ts'
import { withVarints } from '../varint-prefix.ts'
import { frame, type Frames } from './frames.ts'
import type { Journal } from './journal.ts'
import type { Peer } from './peer.ts'

/** Two numbers of up to eight bytes. */
const MOST_BYTES_A_CLIENT = 16

export const syncMessage = (step: number, bytes: Uint8Array): Uint8Array =>
  withVarints([MESSAGE.sync, step, bytes.length], bytes)

/**
 * How each side learns what it lacks. A Step 1 is a state vector, which says how much its sender has of each client's
 * edits. The answer is a Step 2: an update with all the rest.
 */
export class Handshake {
  private readonly asking = new Map<Peer, Uint8Array>()
  /** By the document's state, the one answer that all who have nothing share. */
  private wholeAnswers = new WeakMap<Uint8Array, Frames>()

  constructor(private readonly journal: Journal) {}

  get waiting(): boolean {
    return this.asking.size > 0
  }

  /** Sends the room's Step 1. */
  askForEdits(peer: Peer): void {
    peer.send(frame(syncMessage(messageYjsSyncStep1, Y.encodeStateVector(this.journal.doc))))
  }

  /** Takes a peer's Step 1, to be answered in its turn. */
  receive(peer: Peer, stateVector: Uint8Array): void {
    const clients = decoding.readVarUint(decoding.createDecoder(stateVector))
    enforce('roomClients', clients)
    if (stateVector.length > (clients + 1) * MOST_BYTES_A_CLIENT) throw new RangeError('A Step 1 is too long')
    this.asking.set(peer, new Uint8Array(stateVector))
  }

  forget(peer: Peer): void {
    this.asking.delete(peer)
  }

  /** Frees what was kept for the next to join. */
  tidy(): void {
    this.wholeAnswers = new WeakMap()
  }

  /** Answers one peer, an editor if any is waiting, and returns it. Call it only when `waiting`. */
  answerNext(): Peer {
    const peers = [...this.asking.keys()]
    const peer = peers.find(({ role }) => role !== 'view') ?? peers[0]!
    const stateVector = this.asking.get(peer)!
    this.asking.delete(peer)
    if (peer.outdated || !peer.open) return peer
    try {
      peer.send(stateVector[0] === 0 ? this.wholeState() : this.missingFrom(stateVector))
      peer.answered = true
    } catch (error) {
      peer.refuse(error)
    }
    return peer
  }

  private missingFrom(stateVector: Uint8Array): Frames {
    return frame(syncMessage(messageYjsSyncStep2, Y.encodeStateAsUpdate(this.journal.doc, stateVector)))
  }

  private wholeState(): Frames {
    const state = this.journal.state()
    const frames = this.wholeAnswers.get(state) ?? frame(syncMessage(messageYjsSyncStep2, state))
    this.wholeAnswers.set(state, frames)
    return frames
  }
}
