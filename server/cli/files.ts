import { dirname, relative, resolve } from 'node:path'
import { normalize } from 'pathe'
import { enforceOptions, formatNamed, writeLevel, writerFor } from '../../shared/formats/convert.ts'
import type { Options, Writing } from '../../shared/formats/format.ts'
import type { Bundle } from '../../shared/level/bundle.ts'
import { say } from '../../shared/formats/messages.ts'
import { isInside } from '../../shared/formats/output.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { isValid } from '../../shared/level/problem.ts'
import { describe, UserError } from '../../shared/messages/message.ts'
import { FilesIn } from '../files/read.ts'
import { writeFiles } from '../files/write.ts'
import { refuse } from '../messages.ts'
import { platform } from '../platform.ts'
import { markAsFromRoom, readMap } from './pulled-files.ts'
import { refuse as refuseSync } from './sync-messages.ts'
import { readTrack, writeTrack } from './track.ts'
import { print, printProblems, warn } from './report.ts'

export interface Flags {
  from?: string
  to?: string
  option?: Options
  root?: string
  draft?: boolean
  force?: boolean
}

const missingNote = (missing: string[], file: string) =>
  say('missing-files', { names: missing.join(', ') }, { file })

export async function readAndTell(path: string, { from, option: options, root }: Flags) {
  const imported = await readMap(path, { from, options, root })
  imported.notes.forEach(warn)
  if (imported.missing.length) warn(missingNote(imported.missing, path))
  return imported
}

export const rootOf = (file: string, { root }: Flags): string => resolve(root ?? dirname(file))

/** The files that a level becomes at a place, by their paths from the root. */
export async function filesFor(
  { level, pictures }: Bundle,
  out: string,
  flags: Flags,
  destination: Pick<Writing, 'files' | 'isTheirs'>,
) {
  const root = rootOf(out, flags)
  const path = normalize(relative(root, out))
  if (!isInside(path)) throw refuse('outside-root', { path: out, root })
  const format = flags.to ? formatNamed(flags.to) : writerFor(out, level)
  const source = async (hash: string) => pictures.get(hash)
  return writeLevel(format, {
    level,
    pictures: source,
    path,
    options: flags.option ?? {},
    platform,
    ...destination,
  })
}

const isPicture = (path: string) => /\.(png|jpg|gif|webp|bmp)$/.test(path)

/** Writes the file that was named. One that goes with it replaces only an earlier state of itself. */
export async function writeAndTell(bundle: Bundle & { outside: string[] }, out: string, flags: Flags) {
  const root = rootOf(out, flags)
  // The paths that were not followed are written again, and are still a room's.
  if (bundle.outside.length > 0) await markAsFromRoom(out, root)
  const { files, notes } = await filesFor(bundle, out, flags, { files: new FilesIn(root) })
  const hashes = await writeFiles(root, files, async (path, present, file) => {
    const isOurs = file === files[0] || file.supersedes || (await readTrack(path))?.hashes[path] === present
    if (!isOurs && !flags.force) throw refuseSync('not-ours', { path })
  })
  // A picture is never replaced, so it needs no record. Nor does a conversion fail for want of one.
  for (const [path, hash] of [...hashes].slice(1).filter(([one]) => !isPicture(one)))
    await writeTrack(path, '', { base: '', hashes: { [path]: hash } }).catch(() => {})
  return { notes }
}

export async function validate(paths: string[], { from, option: options = {}, root }: Flags): Promise<void> {
  for (const path of paths) {
    try {
      const { level, missing, format } = await readMap(path, { from, options, root })
      const lacking = missing.length
        ? [
            {
              ...missingNote(missing, ''),
              severity: format.picturesOptional ? 'warning' : 'error',
              cells: [],
            } as const,
          ]
        : []
      const problems = [...lacking, ...checkLevel(level)]
      printProblems(problems, path)
      if (isValid(problems)) print(`${path}: valid`)
      else process.exitCode = 1
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      print(describe(error.detail))
      process.exitCode = 1
    }
  }
}

export async function convert(input: string, out: string, flags: Flags): Promise<void> {
  const imported = await readAndTell(input, flags)
  const { map: _map, ...options } = flags.option ?? {}
  enforceOptions(options, imported.format, flags.to ? formatNamed(flags.to) : writerFor(out, imported.level))
  const problems = flags.draft ? [] : checkLevel(imported.level)
  if (!isValid(problems)) {
    printProblems(problems, input, console.error)
    console.error('Nothing was written. Add --draft to write an invalid map.')
    process.exitCode = 1
    return
  }
  ;(await writeAndTell(imported, out, flags)).notes.forEach(warn)
}

export const render = (
  input: string,
  out: string,
  { scale, ...flags }: Flags & { scale: number },
): Promise<void> =>
  convert(input, out, { ...flags, to: 'png', draft: true, option: { ...flags.option, scale: String(scale) } })
