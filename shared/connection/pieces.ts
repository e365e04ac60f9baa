import * as decoding from 'lib0/decoding'

/*
 * A socket delivers only whole messages, and a client hangs up after 30 s without one. So a long message is sent as
 * `MESSAGE.piece`s, each of which is the length of the whole and then some of its bytes.
 */

/** A line must carry this much in 30 s. */
export const PIECE_BYTES = 16 * 1024

/** Joins the pieces of one message. */
export class Pieces {
  private whole: Uint8Array | undefined
  private filled = 0

  /** From 0 to 1 while a message is arriving. */
  get progress(): number | undefined {
    return this.whole && this.filled / this.whole.length
  }

  /** Returns the message once it is complete. */
  add(decoder: decoding.Decoder): Uint8Array | undefined {
    const length = decoding.readVarUint(decoder)
    const piece = decoding.readTailAsUint8Array(decoder)
    const whole = (this.whole ??= new Uint8Array(length))
    whole.set(piece, this.filled)
    this.filled += piece.length
    if (this.filled < length) return undefined
    this.clear()
    return whole
  }

  clear(): void {
    this.whole = undefined
    this.filled = 0
  }
}
