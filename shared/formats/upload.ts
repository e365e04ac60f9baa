import { setIfUndefined } from 'lib0/map'
import { basename, normalize } from 'pathe'
import { UserError } from '../messages/message.ts'
import { unzip } from './archive.ts'
import { NO_FILES, readersOf, readLevel } from './convert.ts'
import type { Files, Options, Platform } from './format.ts'
import { refuse, say } from './messages.ts'

export type Upload = Map<string, Uint8Array>

const stepsBack = (path: string) => normalize(path).normalize().toLowerCase().split('/').reverse()

/** People drop files without their folders, so a path finds the file whose own path ends most like it. */
export function filesOf(upload: Upload): Files {
  const byName = new Map<string, string[]>()
  for (const path of upload.keys()) {
    const [name = ''] = stepsBack(path)
    setIfUndefined(byName, name, (): string[] => []).push(path)
  }
  return {
    async read(path) {
      if (upload.has(normalize(path))) return upload.get(normalize(path))
      const wanted = stepsBack(path)
      const likeness = (other: string) =>
        [...stepsBack(other), '/'].findIndex((step, i) => step !== wanted[i])
      const [best = ''] = (byName.get(wanted[0]!) ?? []).toSorted((a, b) => likeness(b) - likeness(a))
      return upload.get(best)
    },
  }
}

function unpacked(upload: Upload): Upload {
  const budget = { used: 0 }
  const files = [...upload].flatMap(([path, bytes]) =>
    /\.zip$/i.test(path) ? [...unzip(bytes, path, budget)] : [[normalize(path), bytes] as const],
  )
  return new Map(files.filter(([path]) => !/(^|\/)(__MACOSX|\.[^./][^/]*)(\/|$)/.test(path)))
}

/** Tilesets, templates and a project's other data are often JSON or XML too. */
function isMap(path: string, bytes: Uint8Array): boolean {
  const readers = readersOf(path, bytes)
  if (!/\.(json|xml)$/i.test(path)) return readers.length > 0
  const text = new TextDecoder().decode(bytes)
  return /"map"\s*:\s*\[/.test(text) || readers.some(({ signature }) => signature?.test(text))
}

/** Reads the map among some files and zips. The option `map` chooses when there are several. `spare` has files to fall back on. */
export async function readUpload(given: Upload, options: Options, platform: Platform, spare = NO_FILES) {
  const upload = unpacked(given)
  const paths = [...upload.keys()].sort()
  const maps = paths.length === 1 ? paths : paths.filter((path) => isMap(path, upload.get(path)!))
  const [path, other] = maps.includes(options.map ?? '') ? [options.map] : maps
  if (path === undefined) throw refuse('no-map')
  if (other !== undefined) {
    const names = maps
      .slice(0, 20)
      .map((map) => basename(map))
      .join(', ')
    throw new UserError({ ...say('which-map', { names }), ask: { option: 'map', choices: maps } })
  }
  const own = filesOf(upload)
  const files = { read: async (wanted: string) => (await own.read(wanted)) ?? spare.read(wanted) }
  return {
    ...(await readLevel({ path, bytes: upload.get(path)!, files, options, platform }, options.format)),
    path,
    bytes: upload.get(path)!,
  }
}
