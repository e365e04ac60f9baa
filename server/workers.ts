import { pathToFileURL } from 'node:url'
import { Piscina } from 'piscina'
import { packagePath } from './package-path.ts'

/** Threads that run a built `*-worker.ts`. They start when first needed, and stop when idle. */
export const workers = (name: string, options: ConstructorParameters<typeof Piscina>[0]): Piscina =>
  new Piscina({
    filename: pathToFileURL(packagePath('dist', 'node', `${name}.js`)).href,
    minThreads: 0,
    idleTimeout: 60_000,
    atomics: 'disabled',
    recordTiming: false,
    ...options,
  }).on('error', () => {})
