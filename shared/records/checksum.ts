import crc32 from 'crc-32'

/** Tells whether something has changed. It is no defence against someone who means to fool it. */
export const checksum = (data: string | Uint8Array, seed = 0): number =>
  (typeof data === 'string' ? crc32.str(data, seed) : crc32.buf(data, seed)) >>> 0
