import pino, { type Logger } from 'pino'

const MOST_HELD_BYTES = 1024 * 1024

/** JSON lines on standard output. A full disk under it costs lines, and never the process. */
export const makeLog = (level: string): Logger =>
  pino(
    { level, base: undefined },
    pino.destination({ sync: true, maxLength: MOST_HELD_BYTES }).on('error', () => {}),
  )
