import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const root = dirname(createRequire(import.meta.url).resolve('tileroom/package.json'))

/** A file that ships with Tileroom: the page, a starter level, a built worker. Never written to. */
export const packagePath = (...parts: string[]): string => join(root, ...parts)
