import { basename, dirname } from 'node:path'
import { safeName, stemOf } from '../../shared/formats/output.ts'
import { decodeText } from '../../shared/formats/text.ts'
import { packLevel, unpackLevel, type Level } from '../../shared/level/level.ts'
import { isValid } from '../../shared/level/problem.ts'
import { UserError } from '../../shared/messages/message.ts'
import { applyAction } from '../../shared/scripting/apply.ts'
import { readBytes } from '../files/read.ts'
import { writeFiles } from '../files/write.ts'
import { refuse } from '../messages.ts'
import { runScript } from '../scripting/runner.ts'
import { readAndTell, writeAndTell } from './files.ts'
import { print, printProblems, warn } from './report.ts'

interface Flags {
  param?: Record<string, string>
  out?: string
  force?: boolean
  root?: string
}

/** Runs the script and deals with every outcome but an action's, whose level it returns. */
async function runOn(level: Level, file: string, { param: params, out }: Flags): Promise<Level | undefined> {
  const result = await runScript({
    file,
    source: decodeText(await readBytes(file), file),
    level: packLevel(level),
    params,
  })
  result.log.forEach(print)
  if (result.error) throw new UserError(result.error)
  if (result.problems) {
    printProblems(result.problems, level.name)
    if (!isValid(result.problems)) process.exitCode = 1
  }
  if (result.file) {
    // A name that the script chose may not replace a file.
    const path = out ?? safeName(result.file.name, `${stemOf(file)}.out`)
    await writeFiles(dirname(path), [{ path: basename(path), data: [result.file.bytes] }], () => {
      if (!out) throw refuse('cannot-write', { path, cause: 'it exists; name it with --out to replace it' })
    })
  }
  return result.level && unpackLevel(result.level)
}

async function runInRoom(script: string, link: string, flags: Flags): Promise<void> {
  const room = await (await import('../library.ts')).joinRoom(link)
  try {
    const base = unpackLevel(packLevel(room.level))
    const theirs = await runOn(base, script, flags)
    if (!theirs) return
    if (room.connection.role === 'view') throw refuse('need-edit')
    room.connection.checkpoint('script')
    applyAction(room.document, base, theirs)
    await room.saved()
  } finally {
    room.leave()
  }
}

export async function run(script: string, map: string, flags: Flags): Promise<void> {
  if (/^https?:\/\//i.test(map)) return runInRoom(script, map, flags)
  const { level, pictures, format, outside } = await readAndTell(map, { root: flags.root })
  const changed = await runOn(level, script, flags)
  if (!changed) return
  if (!flags.out)
    throw refuse('cannot-write', { path: map, cause: 'an action needs --out, which may name the same file' })
  const to = flags.out === map ? format.id : undefined
  ;(
    await writeAndTell({ level: changed, pictures, outside }, flags.out, {
      to,
      force: flags.force,
      root: flags.root,
    })
  ).notes.forEach(warn)
}
