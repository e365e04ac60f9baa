import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { lstat, open, rm, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { OutputFile } from '../../shared/formats/format.ts'
import { isInside } from '../../shared/formats/output.ts'
import { randomId } from '../../shared/level/id.ts'
import { UserError } from '../../shared/messages/message.ts'
import { causeOf, refuse } from '../messages.ts'
import { staysIn } from './confine.ts'
import { makeFolder } from './folder.ts'
import { replaceFile } from './replace.ts'

const BLOCK = 1 << 20

/** Many small pieces as few large ones. */
function* blocks(pieces: OutputFile['data']): Generator<Buffer> {
  let held: Uint8Array[] = []
  let [text, size] = ['', 0]
  for (const piece of pieces) {
    if (typeof piece === 'string') text += piece
    else {
      held.push(Buffer.from(text), piece)
      text = ''
    }
    if ((size += piece.length) < BLOCK) continue
    yield Buffer.concat([...held, Buffer.from(text)])
    ;[held, text, size] = [[], '', 0]
  }
  yield Buffer.concat([...held, Buffer.from(text)])
}

export function hashOf(pieces: OutputFile['data']): string {
  const hash = createHash('sha256')
  for (const block of blocks(pieces)) hash.update(block)
  return hash.digest('hex')
}

/** Undefined when there is no such file. */
export async function hashOfFile(path: string): Promise<string | undefined> {
  const hash = createHash('sha256')
  try {
    for await (const block of createReadStream(path)) hash.update(block as Buffer)
    return hash.digest('hex')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    return `unreadable: ${causeOf(error)}`
  }
}

/** Resolves with the hash of what was written, once it is on disk. */
export async function writePieces(path: string, pieces: OutputFile['data']): Promise<string> {
  const hash = createHash('sha256')
  const file = await open(path, 'w')
  try {
    for (const block of blocks(pieces)) {
      hash.update(block)
      await file.writeFile(block)
    }
    await file.datasync()
    return hash.digest('hex')
  } finally {
    await file.close()
  }
}

/**
 * Writes files under a root: all of them or, if one fails, none. A file that would not change is left alone.
 * The first is the one that the user named. No other is reached through a symlink that leaves the root.
 * `allow` sees each file that would be replaced, and can throw. Resolves with every file's hash, by its full path.
 */
export async function writeFiles(
  root: string,
  files: readonly OutputFile[],
  allow: (path: string, presentHash: string, file: OutputFile) => unknown = () => {},
): Promise<Map<string, string>> {
  const hashes = new Map<string, string>()
  const staged: { temporary: string; path: string; changed?: boolean }[] = []
  let path = root
  try {
    for (const file of files) {
      if (!isInside(file.path)) throw refuse('outside-root', { path: file.path, root })
      path = join(root, file.path)
      if (file !== files[0] && !(await staysIn(root, path))) throw refuse('outside-root', { path, root })
      if ((await stat(path).catch(() => undefined))?.isDirectory()) throw new Error('it is a folder')
      const entry: (typeof staged)[number] = {
        path,
        temporary: join(dirname(path), `.${basename(path).slice(0, 40)}.${randomId()}.tmp`),
      }
      staged.push(entry)
      makeFolder(dirname(path))
      hashes.set(path, await writePieces(entry.temporary, file.data))
      const present =
        (await hashOfFile(path)) ?? ((await lstat(path).catch(() => undefined)) && 'a broken link')
      entry.changed = present !== hashes.get(path)
      if (present && entry.changed) await allow(path, present, file)
    }
    // The main file comes first, so it is replaced last, when what it names is in place.
    for (const entry of staged.toReversed())
      if (entry.changed) await replaceFile(entry.temporary, (path = entry.path))
    return hashes
  } catch (error) {
    throw error instanceof UserError ? error : refuse('cannot-write', { path, cause: causeOf(error) })
  } finally {
    await Promise.all(staged.map(({ temporary }) => rm(temporary, { force: true }).catch(() => {})))
  }
}
