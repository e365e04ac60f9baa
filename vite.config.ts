import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { defineConfig } from 'vite'

const workers = readdirSync('server', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('-worker.ts'))
  .map((path) => `server/${path}`)
const entries = ['server/cli/main.ts', 'server/library.ts', ...workers]

/** Where `npm run dev` runs the server, behind the page that reloads. */
const API = 'http://127.0.0.1:3001'

/** `vite build` makes the page. `vite build --ssr` makes the command, the library and their workers. */
export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? {
        // These are many small files: bundled, every command starts sooner.
        ssr: { noExternal: ['zod', 'lib0', 'pathe', 'image-size', 'commander', '@xmldom/xmldom', 'pako'] },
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
        server: { port: 3000, proxy: { '/api/': { target: API }, '/sync/': { target: API, ws: true } } },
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
