import { dirname, relative, resolve } from 'node:path'
import { normalize } from 'pathe'
import { enforceOptions, formatNamed, writeLevel, writerFor } from '../../shared/formats/convert.ts'
import type { Bundle, Options } from '../../shared/formats/format.ts'
import { say } from '../../shared/formats/messages.ts'
import { isInside } from '../../shared/formats/output.ts'
import { checkLevel } from '../../shared/kits/check.ts'
import { isValid } from '../../shared/level/problem.ts'
import { describe, UserError } from '../../shared/messages/message.ts'
import { filesIn, readLevelFile } from '../files/read.ts'
import { writeFiles } from '../files/write.ts'
import { refuse } from '../messages.ts'
import { platform } from '../platform.ts'
import { print, printProblems, warn } from './report.ts'

export interface Flags {
  from?: string
  to?: string
  option?: Options
  root?: string
  draft?: boolean
}

const missingNote = (missing: string[], file: string) =>
  say('missing-files', { names: missing.join(', ') }, { file })

export async function readAndTell(path: string, { from, option: options }: Flags) {
  const imported = await readLevelFile(path, { from, options })
  imported.notes.forEach(warn)
  if (imported.missing.length) warn(missingNote(imported.missing, path))
  return imported
}

export async function writeAndTell(
  { level, pictures }: Bundle,
  out: string,
  flags: Flags,
  allow?: Parameters<typeof writeFiles>[2],
) {
  const root = resolve(flags.root ?? dirname(out))
  const path = normalize(relative(root, out))
  if (!isInside(path)) throw refuse('outside-root', { path: out, root })
  const format = flags.to ? formatNamed(flags.to) : writerFor(out, level)
  const writing = {
    level,
    pictures: async (hash: string) => pictures.get(hash),
    path,
    files: filesIn(root),
    options: flags.option ?? {},
    platform,
  }
  const { files, notes } = await writeLevel(format, writing)
  return { hashes: await writeFiles(root, files, allow), notes }
}

export async function validate(paths: string[], { from, option: options = {} }: Flags): Promise<void> {
  for (const path of paths) {
    try {
      const { level, missing, format } = await readLevelFile(path, { from, options })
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
