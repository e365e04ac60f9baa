import { readFile } from 'node:fs/promises'
import { unzipSync } from 'node:zlib'
import type { Platform } from '../shared/formats/format.ts'
import { packagePath } from './package-path.ts'

export const platform: Platform = {
  starter: (path) => readFile(packagePath('levels', path)),
  inflate: (bytes, most) => unzipSync(bytes, { maxOutputLength: most + 1, chunkSize: most + 64 }),
  render: async (level, pictures, scale) =>
    (await import('./render/render.ts')).render(level, pictures, scale),
}
