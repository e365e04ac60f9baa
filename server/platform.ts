import { readFile } from 'node:fs/promises'
import type { Platform } from '../shared/formats/format.ts'
import { packagePath } from './package-path.ts'

export const platform: Platform = {
  starter: (path) => readFile(packagePath('levels', path)),
  render: async (level, pictures, scale) =>
    (await import('./render/render.ts')).render(level, pictures, scale),
}
