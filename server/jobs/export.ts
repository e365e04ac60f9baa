import { openDocument } from '../../shared/document/stored.ts'
import { pictureRect } from '../../shared/drawing/level.ts'
import { zip } from '../../shared/formats/archive.ts'
import { enforceOptions, formatNamed, NO_FILES, writeLevel } from '../../shared/formats/convert.ts'
import type { Options, OutputFile } from '../../shared/formats/format.ts'
import { levelText, picturesBeside } from '../../shared/formats/level/write.ts'
import { safeName } from '../../shared/formats/output.ts'
import { kitOf } from '../../shared/kits/kits.ts'
import { pictureHashes } from '../../shared/level/level.ts'
import { limits, pastLimit } from '../../shared/level/limits.ts'
import { isValid } from '../../shared/level/problem.ts'
import { platform } from '../platform.ts'
import type { Blobs } from '../storage/store.ts'
import { fromTemplate } from './create.ts'
import { problemsOf } from './snapshot.ts'

/** A room as the store has it. */
export interface Source {
  updates: Uint8Array[]
  pictures: Blobs
}

export const picturesUsed = (updates: Uint8Array[]): string[] =>
  pictureHashes(openDocument(...updates).structure)

/** Turns the files of one download into bytes, and refuses as soon as they pass the limit together. */
class DownloadSize {
  private size = 0

  bytesOf(data: OutputFile['data']): Uint8Array {
    const pieces: Uint8Array[] = []
    for (const piece of data) {
      pieces.push(typeof piece === 'string' ? Buffer.from(piece) : piece)
      if ((this.size += pieces.at(-1)!.length) > limits.exportBytes) throw pastLimit('exportBytes', Infinity)
    }
    return Buffer.concat(pieces)
  }

  read = ({ path, data }: OutputFile): OutputFile => ({ path, data: [this.bytesOf(data)] })
}

const bytesOf = (data: OutputFile['data']) => new DownloadSize().bytesOf(data)

interface Request {
  format: string
  options: Options
  draft: boolean
}

async function write(
  { updates, pictures }: Source,
  { format: id, options, draft }: Request,
  nameOf: (name: string, board: boolean) => string,
) {
  const format = formatNamed(id)
  enforceOptions(options, format)
  const document = openDocument(...updates)
  const { level } = document
  const problems = draft ? [] : await problemsOf(document)
  if (!isValid(problems)) return { problems, name: level.name }
  const path = `${nameOf(safeName(level.name), !!kitOf(level).codeFile?.assumed)}.${format.extensions[0]}`
  const exported = await writeLevel(format, {
    level,
    pictures: async (hash) => pictures.get(hash),
    path,
    files: NO_FILES,
    options,
    platform,
  })
  return { ...exported, problems: undefined, mime: format.mime, name: level.name }
}

/** One file as it is, or several as a zip. */
export async function exportLevel({ source, ...request }: Request & { source: Source }) {
  const written = await write(source, request, (name) => name)
  if (written.problems) return { problems: written.problems }
  const { files, notes, mime, name } = written
  const [main] = files
  return files.length === 1
    ? { name: main!.path, mime, bytes: bytesOf(main!.data), notes }
    : {
        name: `${safeName(name)}.zip`,
        mime: 'application/zip',
        bytes: zip(files.map(new DownloadSize().read)),
        notes,
      }
}

/** Only the main file, for a game that has the pictures already. */
export async function mainFile({ source, ...request }: Omit<Request, 'draft'> & { source: Source }) {
  const written = await write(source, { ...request, draft: true }, (name) => name)
  return bytesOf(written.problems ? [] : written.files[0]!.data)
}

/** Boards are numbered in the order given. A map that needs other files gets a folder. */
export async function exportMany({ sources, ...request }: Request & { sources: Source[] }) {
  const all: OutputFile[] = []
  const notes = []
  const taken = new Set<string>()
  const size = new DownloadSize()
  let boards = 0
  for (const source of sources) {
    let stem = ''
    const written = await write(source, request, (name, board) => {
      stem = board ? `level_${++boards}` : name
      for (let copy = 2; taken.has(stem.toLowerCase()); copy++) stem = `${name} (${copy})`
      taken.add(stem.toLowerCase())
      return stem
    })
    if (written.problems)
      return { problems: written.problems.map((problem) => ({ ...problem, place: { file: written.name } })) }
    all.push(
      ...written.files
        .map(size.read)
        .map((file) => (written.files.length > 1 ? { ...file, path: `${stem}/${file.path}` } : file)),
    )
    notes.push(...written.notes.map((note) => ({ ...note, place: { file: written.name } })))
  }
  return { name: 'levels.zip', mime: 'application/zip', bytes: zip(all), notes }
}

/** Its pictures' paths lead, from the `level` route, to the `pictures` route. */
export function levelJson(state: Uint8Array): Uint8Array {
  const { level } = openDocument(state)
  return bytesOf(
    levelText(
      level,
      Object.fromEntries(picturesBeside(level).map(({ hash }) => [hash!, `pictures/${hash}`])),
    ),
  )
}

const THUMBNAIL = 416

export function thumbnail({ updates, pictures }: Source): Promise<Uint8Array> {
  const { level } = openDocument(...updates)
  const { width, height } = pictureRect(level)
  return platform.render(
    level,
    async (hash) => pictures.get(hash),
    Math.min(1, THUMBNAIL / Math.max(width, height)),
  )
}

export async function templateThumbnail(template: string): Promise<Uint8Array> {
  const { update, pictures } = await fromTemplate({ template })
  return thumbnail({ updates: [update], pictures })
}
