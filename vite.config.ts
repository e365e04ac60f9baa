import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { defineConfig } from 'vite'

const workers = readdirSync('server', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('-worker.ts'))
  .map((path) => `server/${path}`)
const entries = ['server/cli/main.ts', 'server/library.ts', ...workers]

/** `vite build` makes the page. `vite build --ssr` makes the command, the library and their workers. */
export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? {
        // zod is a hundred files: bundled, every command starts sooner.
        ssr: { noExternal: ['zod'] },
        build: {
          outDir: 'dist/node',
          target: 'node20',
          rolldownOptions: {
            input: Object.fromEntries(entries.map((path) => [basename(path, '.ts'), path])),
          },
        },
      }
    : {
        root: 'client',
        worker: { format: 'es' },
        build: {
          outDir: '../dist/client',
          emptyOutDir: true,
          assetsInlineLimit: 0,
          reportCompressedSize: false,
          chunkSizeWarningLimit: 700,
        },
      },
)
