import { join } from 'node:path'

/** The folder of real files made by other people. Tests that need it are skipped without it. */
export const corpus = process.env.TILEROOM_CORPUS

export const corpusPath = (...parts: string[]) => join(corpus ?? '', ...parts)
