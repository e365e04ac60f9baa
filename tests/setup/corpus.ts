import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { installed } from './installed.ts'

const { TILEROOM_CORPUS: named = '' } = process.env

/** The folder of real files made by other people. It cannot be installed, so `TILEROOM_CORPUS=none` does without it. */
export const corpus = named !== 'none' && installed('TILEROOM_CORPUS', existsSync(named)) ? named : undefined

export const corpusPath = (...parts: string[]) => join(corpus ?? '', ...parts)
